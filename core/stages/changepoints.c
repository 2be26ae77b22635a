/* changepoints = column [by KEYS] */
#include "base/buffer.h"
#include "base/intern.h"
#include "stages/difference.h"
#include "stages/expr/coerce.h"
#include "stages/groups.h"
#include "stages/order.h"
#include "stages/stage.h"
#include "stats/stats.h"

/* A column coincides with a step if it is steady for so many rows on either side, and otherwise
 * changes seldom. One that changes on every run would coincide with anything. */
enum { STEADY_ROWS = 3, SURVEYED_ROWS = 30, ROWS_PER_CHANGE = 8 };

static const PrColumn CHANGED_WITH = {.name = "changed_with", .type = PR_TEXT};

typedef struct Changepoints {
    Stage stage;
    Syntax *syntax;
    Expr *value;
    Groups groups;
    size_t *context; /* the input's columns that are given for both sides of a change */
    size_t context_count;
    bool tells_changed_with; /* unless the input has a column of that name */
    Table *held;             /* the input, then each row's group and value */
    const PrValue **columns;
    PrValue numbers[BATCH_ROWS];
} Changepoints;

/* The rows of one group, in order. */
typedef struct Series {
    size_t group;
    const size_t *rows;
    double *values;
    size_t count;
} Series;

static bool parse(Stage *stage, Reader *reader)
{
    Changepoints *finder = (Changepoints *)stage;
    finder->syntax = term_parse_expression(reader);
    return finder->syntax != NULL && stage_parse_keys(stage, reader);
}

static void add_context(Changepoints *finder)
{
    Stage *stage = &finder->stage;
    finder->context = arena_allocate(&stage->scope->arena, stage->input->count, sizeof(size_t));
    for (size_t i = 0; i < stage->input->count; i++) {
        PrColumn column = stage->input->columns[i];
        PrColumn previous = column;
        previous.name = intern_format("previous_%s", column.name);
        previous.label = NULL;
        previous.role = PR_ROLE_VALUE;
        if (schema_find(&stage->output, column.name) == PR_NOT_FOUND &&
            schema_find(&stage->output, previous.name) == PR_NOT_FOUND) {
            finder->context[finder->context_count++] = i;
            schema_add(&stage->output, &column);
            schema_add(&stage->output, &previous);
        }
    }
}

static bool add_columns(Changepoints *finder, PrError *error)
{
    PrColumn value = expr_column(finder->value, NULL);
    const PrColumn added[] = {
        {.name = "row", .type = PR_INT},
        {.name = "before", .type = PR_REAL, .unit = value.unit, .better = value.better},
        {.name = "after", .type = PR_REAL, .unit = value.unit, .better = value.better},
        {.name = "change", .type = PR_REAL, .unit = "ratio", .better = value.better},
        {.name = "delta", .type = PR_REAL, .unit = value.unit, .better = value.better},
        {.name = "verdict", .type = PR_TEXT},
        {.name = "change_kind", .type = PR_TEXT},
        {.name = "until_row", .type = PR_INT},
    };
    schema_add_all(&finder->stage.output, &finder->groups.schema);
    for (size_t i = 0; i < PR_COUNT(added); i++) {
        if (!stage_add_column(&finder->stage, added[i], error)) {
            return false;
        }
    }
    add_context(finder);
    finder->tells_changed_with =
        schema_find(&finder->stage.output, CHANGED_WITH.name) == PR_NOT_FOUND;
    if (finder->tells_changed_with) {
        schema_add(&finder->stage.output, &CHANGED_WITH);
    }
    return true;
}

static bool bind(Stage *stage, PrError *error)
{
    Changepoints *finder = (Changepoints *)stage;
    Schema held = {0};
    schema_add_all(&held, stage->input);
    schema_add(&held, &(PrColumn){.name = "(group)", .type = PR_INT});
    schema_add(&held, &(PrColumn){.name = "(value)", .type = PR_REAL});
    finder->held = table_create(&held);
    finder->columns = arena_allocate(&stage->scope->arena, held.count, sizeof(PrValue *));
    schema_release(&held);
    finder->value = expr_bind(stage->scope, finder->syntax, stage->input, error);
    return finder->value != NULL && coerce_type(&finder->value, PR_REAL, error) &&
           groups_bind(&finder->groups, stage->scope, stage->keys, stage->input, error) &&
           add_columns(finder, error);
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Changepoints *finder = (Changepoints *)stage;
    size_t width = stage->input->count;
    if (!groups_assign(&finder->groups, batch, error)) {
        return false;
    }
    for (size_t row = 0; row < batch->rows; row++) {
        finder->numbers[row] = pr_int(finder->groups.numbers[row]);
    }
    memcpy(finder->columns, batch->columns, width * sizeof(PrValue *));
    finder->columns[width] = finder->numbers;
    finder->columns[width + 1] = expr_evaluate(finder->value, batch);
    table_append(finder->held, &(Batch){finder->columns, batch->rows});
    return true;
}

/* The nearest index before `index` that has a value, or `index` if there is none. */
static size_t previous_of(const Series *series, size_t index)
{
    for (size_t i = index; i-- > 0;) {
        if (isfinite(series->values[i])) {
            return i;
        }
    }
    return index;
}

/* How often the cells change between the rows within `reach` of `index`. Text is interned. */
static size_t count_changes(const PrValue *cells, const Series *series, size_t index, size_t reach,
                            size_t *rows)
{
    size_t start = index > reach ? index - reach : 0;
    size_t end = index + reach < series->count ? index + reach : series->count;
    size_t changes = 0;
    for (size_t i = start + 1; i < end; i++) {
        changes += cells[series->rows[i]].integer != cells[series->rows[i - 1]].integer;
    }
    *rows = end - start;
    return changes;
}

static bool changes_with(const Changepoints *finder, size_t number, const Series *series,
                         size_t index)
{
    const PrColumn *column = &finder->stage.input->columns[number];
    const PrValue *cells = finder->held->columns[number];
    PrValue before = cells[series->rows[previous_of(series, index)]];
    PrValue after = cells[series->rows[index]];
    bool is_measured = column->unit != NULL || column->better != PR_BETTER_NEITHER ||
                       syntax_mentions(finder->syntax, column->name);
    size_t rows = 0;
    if (is_measured || before.integer == after.integer || pr_is_null(column->type, before) ||
        pr_is_null(column->type, after) ||
        count_changes(cells, series, index, STEADY_ROWS, &rows) != 1) {
        return false;
    }
    return (count_changes(cells, series, index, SURVEYED_ROWS, &rows) - 1) * ROWS_PER_CHANGE <=
           rows;
}

/* The names of the columns that changed just at a step, or NULL. */
static const char *changed_with(const Changepoints *finder, const Series *series, size_t index)
{
    PrBuffer names = {0};
    for (size_t i = 0; i < finder->context_count; i++) {
        if (changes_with(finder, finder->context[i], series, index)) {
            buffer_format(&names, "%s%s", names.size > 0 ? ", " : "",
                          finder->stage.input->columns[finder->context[i]].name);
        }
    }
    return names.size > 0 ? buffer_intern(&names) : NULL;
}

static bool put_change(Changepoints *finder, const Series *series, const char *kind, PrShift change,
                       PrError *error)
{
    size_t previous = previous_of(series, change.index);
    Difference difference =
        difference_between(change.before, change.after, finder->value->column.better, 0);
    size_t width = finder->groups.set.width;
    memcpy(finder->stage.row, keyset_tuple(&finder->groups.set, series->group),
           width * sizeof(PrValue));
    PrValue *cell = finder->stage.row + width;
    *cell++ = pr_int((int64_t)change.index);
    *cell++ = pr_real(change.before);
    *cell++ = pr_real(change.after);
    *cell++ = pr_real(difference.change);
    *cell++ = pr_real(difference.delta);
    *cell++ = pr_text(difference.verdict);
    *cell++ = pr_text(kind);
    *cell++ = pr_int((int64_t)change.last);
    for (size_t i = 0; i < finder->context_count; i++) {
        const PrValue *column = finder->held->columns[finder->context[i]];
        *cell++ = column[series->rows[change.index]];
        *cell++ = column[series->rows[previous]];
    }
    if (finder->tells_changed_with) {
        bool is_step = strcmp(kind, "step") == 0;
        *cell = pr_text(is_step ? changed_with(finder, series, change.index) : NULL);
    }
    return stage_put_row(&finder->stage, error);
}

/* Where a creep levels off, the series changes its course without moving. `end` is where the next
 * shift starts. */
static bool put_plateau(Changepoints *finder, const Series *series, PrShift creep, size_t end,
                        PrError *error)
{
    PrShift plateau = {.index = creep.last + 1, .before = creep.after, .after = creep.after};
    while (plateau.index < end && !isfinite(series->values[plateau.index])) {
        plateau.index++;
    }
    plateau.last = previous_of(series, end);
    return plateau.index >= end || put_change(finder, series, "plateau", plateau, error);
}

static bool put_changes(Changepoints *finder, const Series *series, PrError *error)
{
    size_t count = 0;
    PrShift *shifts = stats_shifts(series->values, series->count, &count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        size_t end = i + 1 < count ? shifts[i + 1].index : series->count;
        ok = shifts[i].kind == PR_SHIFT_STEP
                 ? put_change(finder, series, "step", shifts[i], error)
                 : put_change(finder, series, "creep", shifts[i], error) &&
                       put_plateau(finder, series, shifts[i], end, error);
    }
    free(shifts);
    return ok;
}

static size_t *order_by_series(const Changepoints *finder)
{
    const Stage *stage = &finder->stage;
    const OrderKey keys[] = {{.column = stage->input->count},
                             {.column = schema_time_column(stage->input)}};
    bool is_by_time = keys[1].column != PR_NOT_FOUND;
    for (const Stage *above = stage->previous; above != NULL; above = above->previous) {
        is_by_time = is_by_time && above->type != &SORT_STAGE;
    }
    return order_rows(finder->held, keys, is_by_time ? 2 : 1);
}

static bool finish(Stage *stage, PrError *error)
{
    Changepoints *finder = (Changepoints *)stage;
    const Table *held = finder->held;
    const PrValue *groups = held->columns[stage->input->count];
    const PrValue *values = held->columns[stage->input->count + 1];
    size_t *order = order_by_series(finder);
    Series series = {.values = mem_allocate(held->rows, sizeof(double))};
    bool ok = true;
    for (size_t at = 0; ok && at < held->rows; series.group++) {
        series.rows = order + at;
        series.count = 0;
        while (at < held->rows && (size_t)groups[order[at]].integer == series.group) {
            series.values[series.count++] = values[order[at++]].real;
        }
        ok = put_changes(finder, &series, error);
    }
    free(series.values);
    free(order);
    return ok;
}

static void release(Stage *stage)
{
    Changepoints *finder = (Changepoints *)stage;
    groups_release(&finder->groups);
    table_destroy(finder->held);
}

const StageType CHANGEPOINTS_STAGE = {
    .key = "changepoints",
    .size = sizeof(Changepoints),
    .group_use = GROUP_ENDED,
    .parse = parse,
    .bind = bind,
    .push = push,
    .finish = finish,
    .release = release,
};
