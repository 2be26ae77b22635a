/* [check]. Each entity that meets the condition is a finding, and one row is held for it. */
#include "base/buffer.h"
#include "base/intern.h"
#include "plan/template.h"
#include "report/blocks/block.h"
#include "report/blocks/check_passes.h"
#include "report/compose/figures.h"
#include "table/value.h"
#include "text/text.h"
#include <perfreport/kit.h>

/* Among the plugins' findings, which weigh from 0 to 1, a check's start in the middle. */
static const double FIRST_WEIGHT = 0.5;

enum { MOST_FINDINGS = 100000 };

static const PrOption OPTIONS[] = {
    {.name = "when"},
    {.name = "severity", .fallback = "warning", .choices = "info, warning, critical"},
    {.name = "message"},
    {.name = "advice"},
    {.name = "subject"},
    {.name = "url"},
    {.name = "key", .type = PR_OPTION_LIST},
    {.name = "weight"},
    {.name = "trouble"},
    {.name = "chart"},
    {.name = "most", .type = PR_OPTION_INTEGER, .fallback = "10", .min = 1, .max = 10000},
    {0},
};

static const char *const TEMPLATE_KEYS[] = {"message", "advice", "subject", "url"};

/* An entity that met the condition, with its heaviest row. */
typedef struct Hit {
    size_t entity;
    double weight;
    PrValue *values;
    PrTime start;
    PrTime end;
} Hit;

typedef struct CheckState {
    PrArena arena;
    const Options *options;
    const PrZone *zone;
    const char *chart;
    const Syntax *condition; /* `when`, or NULL */
    Node *rows;              /* before `when` */
    Schema schema;
    size_t weight_column;
    size_t time_column;
    CheckKeys keys;
    EntityIndex entities;
    Hit *hits; /* numbered as `entities`, until they are ranked */
    double most_weight;
    size_t rows_met;
    size_t rows_left_out;
    Passes passes;
} CheckState;

static bool expand(const CheckState *state, const char *key, const PrValue *values,
                   const char **text, PrError *error)
{
    TemplateRow row = {&state->schema, values, state->zone, .exact = text_equal(key, "url")};
    bool ok =
        template_expand(options_text(state->options, key), template_fill_row, &row, text, error);
    *text = intern_string(*text);
    return ok || error_locate(error, options_place(state->options, key));
}

static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    CheckState *state = context;
    schema_add_all(&state->schema, schema);
    state->time_column = schema_time_column(schema);
    state->weight_column = PR_NOT_FOUND;
    const char *weight = options_text(state->options, "weight");
    if (weight != NULL && !schema_require(schema, weight, &state->weight_column, error)) {
        return error_locate(error, options_place(state->options, "weight"));
    }
    bool ok = check_keys_choose(&state->keys, state->options, state->condition, schema, error) &&
              entity_index_open(&state->entities, &state->keys, schema);
    for (size_t i = 0; ok && i < PR_COUNT(TEMPLATE_KEYS); i++) {
        const char *unused = NULL;
        ok = expand(state, TEMPLATE_KEYS[i], NULL, &unused, error);
    }
    return ok;
}

static void extend(Hit *hit, PrTime time)
{
    if (time != PR_NULL_INT) {
        hit->start = hit->start == PR_NULL_INT || time < hit->start ? time : hit->start;
        hit->end = time > hit->end ? time : hit->end;
    }
}

static void consider(CheckState *state, const Batch *batch, size_t row)
{
    double weight = 0;
    if (state->weight_column != PR_NOT_FOUND) {
        PrType type = state->schema.columns[state->weight_column].type;
        weight = fmax(fabs(value_number(type, batch->columns[state->weight_column][row])), 0);
    }
    size_t count = entity_index_count(&state->entities);
    /* Past the limit there is still room for the worst. */
    bool may_add =
        count < MOST_FINDINGS || (weight > state->most_weight && count < (size_t)2 * MOST_FINDINGS);
    size_t number = entity_index_number(&state->entities, batch, row, may_add);
    if (number == PR_NOT_FOUND) {
        state->rows_left_out++;
        return;
    }
    if (number == count) {
        state->hits = mem_append(state->hits, count, sizeof(Hit));
        state->hits[count] =
            (Hit){count, -1, arena_allocate(&state->arena, state->schema.count, sizeof(PrValue)),
                  PR_NULL_INT, PR_NULL_INT};
    }
    Hit *hit = &state->hits[number];
    for (size_t i = 0; weight > hit->weight && i < state->schema.count; i++) {
        hit->values[i] = batch->columns[i][row];
    }
    hit->weight = fmax(hit->weight, weight);
    state->most_weight = fmax(state->most_weight, weight);
    if (state->time_column != PR_NOT_FOUND) {
        extend(hit, batch->columns[state->time_column][row].integer);
    }
}

static bool push_rows(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    CheckState *state = context;
    state->rows_met += batch->rows;
    for (size_t row = 0; row < batch->rows; row++) {
        consider(state, batch, row);
    }
    return true;
}

static bool reads_same_table(const Definition *a, const Definition *b)
{
    return a->inputs[0].definition == b->inputs[0].definition &&
           a->inputs[0].source == b->inputs[0].source && a->inputs[0].table == b->inputs[0].table;
}

static const char *implied_chart(const Plan *plan, const Definition *check)
{
    const Definition *found = check->inputs[0].definition;
    for (size_t i = plan->definition_count; i-- > 0;) {
        const Definition *other = plan->definitions[i];
        bool is_nearer =
            found == NULL || !definition_is(found, "chart") || other->scope == check->scope;
        if (definition_is(other, "chart") && reads_same_table(other, check) && is_nearer) {
            found = other;
        }
    }
    return found != NULL ? found->name : NULL;
}

static bool start(Part *part, Wiring *wiring, PrError *error)
{
    CheckState *state = part->state;
    const Definition *definition = part->definition;
    state->options = &definition->options;
    state->zone = wiring->plan->settings.zone;
    state->chart = options_text(state->options, "chart");
    state->chart = state->chart != NULL ? state->chart : implied_chart(wiring->plan, definition);

    Node *rows = state->rows = wiring_definition(wiring, definition, SPAN_CURRENT, error);
    ConfigEntry when = {"filter", options_text(state->options, "when"),
                        .place = options_place(state->options, "when")};
    if (when.value != NULL) {
        Reader reader = reader_start(when.value, &state->arena, &(PrError){0});
        state->condition = syntax_parse(&reader);
        rows = wiring_add_line(wiring, definition, rows, &when, error);
    }
    part->end = wiring_add_tap(wiring, definition, rows, (Tap){state, open_rows, push_rows});
    if (part->end != NULL) {
        passes_wire(&state->passes, wiring, definition, state->rows, &state->keys);
    }
    return part->end != NULL;
}

static PrSeverity severity_of(const CheckState *state)
{
    PrSeverity severity = PR_WARNING;
    severity_parse(options_text(state->options, "severity"), &severity);
    return severity;
}

/* Without a condition, its table just lists troubles, and never says that one is over. */
static bool is_of_events(const CheckState *state)
{
    return state->keys.is_of_events || !state->passes.has_condition;
}

/* "busy < 30: gpu 3, busy 12%" */
static const char *implied_message(const Part *part, const PrValue *values)
{
    enum { MOST_COLUMNS = 6 };
    const CheckState *state = part->state;
    const char *when = options_text(state->options, "when");
    PrBuffer message = {0};
    buffer_add(&message, when != NULL ? when : part->definition->local_name);
    for (size_t i = 0; i < state->schema.count && i < MOST_COLUMNS; i++) {
        buffer_format(&message, "%s%s ", i == 0 ? ": " : ", ", state->schema.columns[i].name);
        value_append_figure(&message, &state->schema.columns[i], values[i], state->zone);
    }
    return buffer_intern(&message);
}

/* The first column of numbers that the condition tests, and the limit if it is just "a > 80". */
static PrFigures figures_of(const CheckState *state, const PrValue *values)
{
    const Syntax *condition = state->condition;
    for (size_t i = 0; condition != NULL && i < state->schema.count; i++) {
        const PrColumn *column = &state->schema.columns[i];
        if (!type_is_number(column->type) || !syntax_mentions(condition, column->name)) {
            continue;
        }
        const Syntax *limit = condition->count == 2 ? condition->arguments[1] : condition;
        bool is_limit = limit->kind == SYNTAX_CONSTANT && limit->unit == NULL &&
                        condition->count == 2 && condition->arguments[0]->kind == SYNTAX_COLUMN;
        return (PrFigures){value_number(column->type, values[i]),
                           is_limit ? value_number(limit->type, limit->value) : (double)NAN,
                           column->unit};
    }
    return (PrFigures){(double)NAN, (double)NAN, NULL};
}

static PrFinding word_finding(const Part *part, size_t rank)
{
    const CheckState *state = part->state;
    const PrValue *values = state->hits[rank].values;
    PrFinding finding = {.id = part->definition->local_name,
                         .weight = FIRST_WEIGHT / (double)(rank + 1)};
    PrError unused; /* the names were checked when the columns became known */
    finding.severity = severity_of(state);
    expand(state, "message", values, &finding.message, &unused);
    expand(state, "advice", values, &finding.advice, &unused);
    expand(state, "subject", values, &finding.subject, &unused);
    expand(state, "url", values, &finding.url, &unused);
    TemplateRow row = {&state->schema, values, .zone = state->zone};
    template_expand(state->chart, template_fill_row, &row, &finding.chart, &unused);
    finding.message = finding.message != NULL ? finding.message : implied_message(part, values);
    finding.subject = finding.subject != NULL ? finding.subject : part->definition->local_name;
    return finding;
}

static Finding make_finding(const Part *part, size_t rank, PrArena *arena)
{
    CheckState *state = part->state;
    const Hit *hit = &state->hits[rank];
    Finding finding = finding_plain(word_finding(part, rank));
    finding.about = entity_index_about(&state->entities, hit->entity, arena);
    finding.trouble = intern_string(options_text(state->options, "trouble"));
    finding.start = hit->start;
    finding.end =
        hit->end != PR_NULL_INT ? hit->end : passes_newest(&state->passes, finding.about, arena);
    finding.has_ended = is_of_events(state);
    finding.is_from_check = true;
    finding.figures = figures_of(state, hit->values);
    finding.most_listed = (size_t)options_number(state->options, "most");
    return finding;
}

static int compare_hits(const void *a, const void *b)
{
    const Hit *first = a;
    const Hit *second = b;
    if (first->weight != second->weight) {
        return first->weight > second->weight ? -1 : 1;
    }
    return (first->entity > second->entity) - (first->entity < second->entity);
}

static void declare(const Part *part, Composer *composer, bool has_run)
{
    const CheckState *state = part->state;
    examined_add_check(&composer->examined,
                       (KnownCheck){definition_source(part->definition)->name,
                                    part->definition->local_name, has_run, is_of_events(state),
                                    state->keys.names, state->keys.count});
}

static void add_blind_spot(const Part *part, Composer *composer, PrSeverity severity,
                           const char *message)
{
    const char *name = part->definition->local_name;
    Finding finding = finding_could_not_check(name, NULL, message, &composer->document->arena);
    finding.what.severity = severity;
    finding.what.subject = name;
    finding.stake = severity_of(part->state);
    finding.is_from_check = true;
    composer_add_finding(composer, definition_source(part->definition)->name, finding);
}

static void say_could_not_run(const Part *part, Composer *composer, const char *reason)
{
    add_blind_spot(
        part, composer, PR_WARNING,
        intern_format("The check %s could not run: %s", part->definition->local_name, reason));
}

/* A default report's checks are for whichever input has their columns. */
static void say_lacks_data(const Part *part, Composer *composer, const char *reason)
{
    if (part->definition->scope != NULL) {
        return;
    }
    if (options_flag(&part->definition->options, "optional")) {
        composer->document->has_skipped_check = true;
    } else {
        say_could_not_run(part, composer, reason);
    }
}

static void compose_missing(Part *part, Composer *composer)
{
    bool is_own = false;
    const char *failure = node_failure(part->end, &is_own);
    declare(part, composer, false);
    if (failure == NULL) {
        say_lacks_data(part, composer, "the data lacks its table or one of its columns.");
    } else if (is_own) {
        say_could_not_run(part, composer, failure);
    }
}

/* A total over several sources says nothing while one of them is silent. */
static bool reads_silent_source(const Document *document)
{
    const FigureOrigin *figure = &document->figures[document->figure_count - 1];
    for (size_t s = 0; s < document->source_count; s++) {
        const char *prefix = intern_format("%s.", document->sources[s].name);
        for (size_t i = 0; document->sources[s].is_silent && i < figure->read_count; i++) {
            if (pr_text_starts(pr_text_of(figure->reads[i]), prefix)) {
                return true;
            }
        }
    }
    return false;
}

static void compose(Part *part, Composer *composer)
{
    CheckState *state = part->state;
    Document *document = composer->document;
    Identity check = {definition_source(part->definition)->name, part->definition->local_name,
                      NULL};
    figures_add(document, part->definition, "check", part->definition->name);
    declare(part, composer, true);
    size_t count = entity_index_count(&state->entities);
    if (count > 0) {
        qsort(state->hits, count, sizeof(Hit), compare_hits);
    }
    for (size_t rank = 0; rank < count; rank++) {
        composer_add_finding(composer, check.source, make_finding(part, rank, &document->arena));
    }
    bool is_silent = reads_silent_source(document);
    if (state->rows_left_out > 0) {
        add_blind_spot(part, composer, severity_of(state),
                       intern_format("%s met the check %s, past its limit of %s. Aggregate the "
                                     "rows first, or name a coarser key.",
                                     pr_counted((int64_t)state->rows_left_out, "more row"),
                                     check.rule, pr_counted(MOST_FINDINGS, "finding")));
    } else if (state->passes.rows != NULL && !is_silent && node_total_rows(state->rows) > 0 &&
               state->rows_met + node_total_rows(state->passes.rows) == 0) {
        say_lacks_data(part, composer, "no row has the values that its condition needs.");
    }
    if (state->keys.count > 0 || !is_silent) {
        passes_add_to(&state->passes, &composer->examined, check, &document->arena);
    }
}

static void release(Part *part)
{
    CheckState *state = part->state;
    passes_release(&state->passes);
    entity_index_release(&state->entities);
    free(state->keys.names);
    free(state->hits);
    schema_release(&state->schema);
    arena_release(&state->arena);
}

const BlockType CHECK_BLOCK = {.section = {.kind = "check", .options = OPTIONS, .reads_rows = true},
                               .state_size = sizeof(CheckState),
                               .start = start,
                               .compose = compose,
                               .compose_missing = compose_missing,
                               .release = release};
