/* changepoints = column [by KEYS] */
#include "base/intern.h"
#include "stages/difference.h"
#include "stages/expr/coerce.h"
#include "stages/groups.h"
#include "stages/order.h"
#include "stages/stage.h"
#include "stats/stats.h"

typedef struct Changepoints {
    Stage stage;
    Syntax *syntax;
    Expr *value;
    Groups groups;
    size_t *context; /* the input's columns that are given for both sides of a change */
    size_t context_count;
    Table *held; /* the input, then each row's group and value */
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
