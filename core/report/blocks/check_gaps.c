#include "report/blocks/check_gaps.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "report/blocks/check_hits.h"
#include "stages/terms.h"
#include "table/value.h"
#include "text/text.h"

/* A logger that misses under one reading in so many has still seen enough. */
enum { ROWS_PER_EXCUSED_GAP = 100 };

/* Lines that keep a null a null, and make none of their own. */
static const char ROW_BY_ROW[] = "filter, derive, extract, describe, select, sort";
static const char NAMING_LINES[] = "derive, aggregate, rolling, select";
/* Whoever writes these expects nulls. */
static const char NULL_AWARE[] = "is null, coalesce, count, distinct";

typedef struct Tally {
    size_t rows;
    size_t incomplete_rows;
    const char *column; /* the first that had a null */
} Tally;

/* Counts at one place in the graph. */
struct GapCounter {
    const CheckKeys *check_keys;
    PrArena arena;
    Names tested;
    Node *node;
    Schema schema;
    bool has_started;
    CheckKeys keys;
    size_t *columns; /* the tested ones that hold numbers here */
    size_t column_count;
    EntityIndex index;
    Tally *tallies; /* for each entity */
};

/* What the conditions after some line need. */
typedef struct Needs {
    PrArena *arena;
    Names columns;
    PrBuffer selectors; /* each followed by " and " */
} Needs;

static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    (void)error;
    schema_add_all(&((GapCounter *)context)->schema, schema);
    return true;
}

/* A job that lacks a figure is ordinary, so jobs are left with no columns to count. */
static void start_counting(GapCounter *counter)
{
    const Schema *schema = &counter->schema;
    counter->has_started = true;
    if (!check_keys_without_time(counter->check_keys, schema, &counter->keys, &counter->arena) ||
        !entity_index_open(&counter->index, &counter->keys, schema)) {
        return;
    }
    counter->columns = arena_allocate(&counter->arena, schema->count, sizeof(size_t));
    for (size_t i = 0; i < schema->count; i++) {
        const PrColumn *column = &schema->columns[i];
        if (type_is_number(column->type) && names_have(counter->tested, column->name)) {
            counter->columns[counter->column_count++] = i;
        }
    }
}

static void count_row(const GapCounter *counter, const Batch *batch, size_t row, Tally *tally)
{
    tally->rows++;
    for (size_t i = 0; i < counter->column_count; i++) {
        const PrColumn *column = &counter->schema.columns[counter->columns[i]];
        if (pr_is_null(column->type, batch->columns[counter->columns[i]][row])) {
            tally->incomplete_rows++;
            tally->column = tally->column != NULL ? tally->column : column->name;
            return;
        }
    }
}

static bool push_rows(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    GapCounter *counter = context;
    if (!counter->has_started) {
        start_counting(counter);
    }
    for (size_t row = 0; counter->column_count > 0 && row < batch->rows; row++) {
        size_t count = entity_index_count(&counter->index);
        size_t number = entity_index_number(&counter->index, batch, row, count < MOST_HITS);
        if (number == count) {
            counter->tallies = mem_append(counter->tallies, count, sizeof(Tally));
            counter->tallies[count] = (Tally){0};
        }
        if (number != PR_NOT_FOUND) {
            count_row(counter, batch, row, &counter->tallies[number]);
        }
    }
    return true;
}

static void need_columns(Needs *needs, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_COLUMN && !names_have(needs->columns, syntax->name)) {
        names_add(&needs->columns, needs->arena, syntax->name);
    }
    if (syntax->kind != SYNTAX_CALL || text_list_has(NULL_AWARE, syntax->name)) {
        return;
    }
    size_t count = text_equal(syntax->name, "if") ? 1 : syntax->count;
    for (size_t i = 0; i < count; i++) {
        need_columns(needs, syntax->arguments[i]);
    }
}

static void need_condition(Needs *needs, const char *condition)
{
    PrError unused;
    Reader reader = reader_start(condition, needs->arena, &unused);
    const Syntax *test = syntax_parse(&reader);
    if (test != NULL) {
        need_columns(needs, test);
        check_gather_selectors(test, &needs->selectors);
    }
}

/* Puts in place of each column that the line makes those that it is made from. */
static void need_inputs(Needs *needs, const ConfigEntry *line)
{
    PrError unused;
    Reader reader = reader_start(line->value, needs->arena, &unused);
    Terms terms = {0};
    if (!text_list_has(NAMING_LINES, line->key) || !terms_parse(&reader, &terms)) {
        return;
    }
    for (size_t t = terms.count; t-- > 0;) {
        Names later = needs->columns;
        needs->columns = (Names){0};
        for (size_t i = 0; i < later.count; i++) {
            need_columns(needs, later.items[i] == terms.items[t].name
                                    ? terms.items[t].syntax
                                    : syntax_column(needs->arena, later.items[i]));
        }
    }
}

/* Where the selectors' columns do not exist yet, the node fails, and nothing is counted. */
static Node *select_rows(Wiring *wiring, Node *rows, const PrBuffer *selectors)
{
    if (rows == NULL || selectors->size == 0) {
        return rows;
    }
    const Settings *settings = &wiring->plan->settings;
    ConfigEntry line = {"filter", .value = intern_format("%strue", selectors->data)};
    PrError unused;
    Pipeline *pipeline =
        pipeline_parse(&line, 1, &(StageSettings){settings->zone, settings->period.now}, &unused);
    return pipeline != NULL ? graph_add_pipeline(&wiring->graph, &rows, 1, pipeline, NULL,
                                                 (Tolerance){0}, line.place)
                            : NULL;
}

static void add_counter(Gaps *gaps, Wiring *wiring, Node *rows, const Needs *needs,
                        const CheckKeys *keys)
{
    rows = needs->columns.count > 0 ? select_rows(wiring, rows, &needs->selectors) : NULL;
    if (rows == NULL) {
        return;
    }
    GapCounter *counter = mem_allocate(1, sizeof *counter);
    counter->check_keys = keys;
    for (size_t i = 0; i < needs->columns.count; i++) {
        names_add(&counter->tested, &counter->arena, needs->columns.items[i]);
    }
    counter->node =
        graph_add_tap(&wiring->graph, rows, (Tap){counter, open_rows, push_rows}, (Tolerance){0});
    gaps->counters = mem_append(gaps->counters, gaps->count, sizeof(GapCounter *));
    gaps->counters[gaps->count++] = counter;
}

/* One of the lines that lead to the check. */
typedef struct Step {
    const Definition *definition;
    size_t line;
} Step;

static const ConfigEntry *line_of(Step step)
{
    return &step.definition->lines[step.line];
}

static Node *rows_before(Wiring *wiring, Step step)
{
    PrError unused;
    return wiring_first_lines(wiring, step.definition, step.line, &unused);
}

/* The last line first. */
static Step *list_steps(const Definition *definition, PrArena *arena, size_t *count)
{
    Step *steps = NULL;
    for (; definition != NULL;
         definition = definition->input_count == 1 ? definition->inputs[0].definition : NULL) {
        for (size_t i = definition->line_count; i-- > 0;) {
            steps = arena_append(arena, steps, *count, sizeof *steps);
            steps[(*count)++] = (Step){definition, i};
        }
    }
    return steps;
}

/* Each of the opening filters is watched for its own columns. What the rest of the way needs is
 * watched where the rows are last the source's own, since a `rate` or a `join` makes nulls too. */
void gaps_wire(Gaps *gaps, Wiring *wiring, const Definition *check, Node *rows,
               const CheckKeys *keys)
{
    PrArena arena = {0};
    size_t count = 0;
    const Step *steps = list_steps(check, &arena, &count);
    for (; count > 0 && text_list_has(ROW_BY_ROW, line_of(steps[count - 1])->key); count--) {
        Step step = steps[count - 1];
        if (text_equal(line_of(step)->key, "filter")) {
            Needs own = {.arena = &arena};
            need_condition(&own, line_of(step)->value);
            add_counter(gaps, wiring, rows_before(wiring, step), &own, keys);
            buffer_release(&own.selectors);
        }
    }
    Needs needs = {.arena = &arena};
    if (options_text(&check->options, "when") != NULL) {
        need_condition(&needs, options_text(&check->options, "when"));
    }
    for (size_t i = 0; i < count; i++) {
        if (text_equal(line_of(steps[i])->key, "filter")) {
            need_condition(&needs, line_of(steps[i])->value);
        }
        need_inputs(&needs, line_of(steps[i]));
    }
    add_counter(gaps, wiring, count > 0 ? rows_before(wiring, steps[count - 1]) : rows, &needs,
                keys);
    buffer_release(&needs.selectors);
    arena_release(&arena);
}

void gaps_release(Gaps *gaps)
{
    for (size_t i = 0; i < gaps->count; i++) {
        GapCounter *counter = gaps->counters[i];
        schema_release(&counter->schema);
        entity_index_release(&counter->index);
        arena_release(&counter->arena);
        free(counter->tallies);
        free(counter);
    }
    free(gaps->counters);
}

Gap *gaps_list(const Gaps *gaps, PrArena *arena, size_t *count)
{
    Gap *list = NULL;
    for (size_t c = 0; c < gaps->count; c++) {
        const GapCounter *counter = gaps->counters[c];
        size_t entities =
            node_state(counter->node) == NODE_DONE ? entity_index_count(&counter->index) : 0;
        for (size_t i = 0; i < entities; i++) {
            const Tally *tally = &counter->tallies[i];
            if (tally->incomplete_rows * ROWS_PER_EXCUSED_GAP >= tally->rows) {
                list = arena_append(arena, list, *count, sizeof *list);
                list[(*count)++] = (Gap){entity_index_about(&counter->index, i, arena),
                                         tally->column, tally->incomplete_rows == tally->rows};
            }
        }
    }
    return list;
}
