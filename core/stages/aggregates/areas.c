/* integral and time_mean: the area under a value over time, by trapezoids. */
#include "base/intern.h"
#include "stages/aggregates/aggregate.h"
#include "stages/aggregates/compensated.h"
#include "stages/expr/coerce.h"
#include "table/unit.h"

typedef struct Area {
    Compensated area;
    Compensated seconds;
    PrTime last_time;
    double last_value;
    bool has_value;
} Area;

static void add_point(Aggregate *aggregate, void *state, size_t row)
{
    Area *area = state;
    PrTime time = aggregate->second_values[row].integer;
    double value = aggregate->values[row].real;
    if (time == PR_NULL_INT) {
        return;
    }
    double seconds = area->has_value ? clock_step(&aggregate->clock, area->last_time, time) : 0;
    if (seconds > 0 && seconds <= aggregate->parameter) {
        compensated_add(&area->area, (area->last_value + value) / 2 * seconds);
        compensated_add(&area->seconds, seconds);
    }
    area->last_time = time;
    area->last_value = value;
    area->has_value = true;
}

static void merge_areas(Aggregate *aggregate, void *state, const void *from)
{
    (void)aggregate;
    Area *area = state;
    const Area *other = from;
    compensated_merge(&area->area, other->area);
    compensated_merge(&area->seconds, other->seconds);
    if (!area->has_value) {
        area->last_value = other->last_value;
        area->has_value = other->has_value;
    }
}

static const Accumulator AREA = {sizeof(Area), add_point, merge_areas, NULL};

static bool bind_area(Aggregate *aggregate, PrError *error)
{
    const Syntax *call = aggregate->call;
    Scope *scope = aggregate->scope;
    aggregate->parameter = (double)INFINITY;
    if (aggregate->column.type == PR_BOOL) {
        aggregate->column.unit = intern_string("ratio");
    }
    aggregate->column.type = PR_REAL;
    if (!clock_bind(&aggregate->clock, aggregate->input, intern_format("%s()", call->name),
                    error) ||
        (call->count > 1 &&
         !coerce_amount(scope, call->arguments[1], "s", &aggregate->parameter, error))) {
        return false;
    }
    const char *time = aggregate->input->columns[aggregate->clock.column].name;
    aggregate->second =
        expr_bind(scope, syntax_column(&scope->arena, time), aggregate->input, error);
    return coerce_type(&aggregate->argument, PR_REAL, error);
}

static bool bind_integral(Aggregate *aggregate, PrError *error)
{
    static const char *const integrated[] = {
        [UNIT_SHARE] = "s", [UNIT_BYTE_RATE] = "B", [UNIT_POWER] = "J", [UNIT_FREQUENCY] = NULL};
    if (!bind_area(aggregate, error)) {
        return false;
    }
    PrText unit = pr_text_of(aggregate->column.unit);
    UnitFamily family = unit_meaning(unit.data).family;
    if (integrated[family] != NULL || family == UNIT_FREQUENCY) {
        aggregate->column.unit = integrated[family];
        return coerce_base_unit(&aggregate->argument, error);
    }
    if (pr_text_ends(unit, "/s")) {
        aggregate->column.unit = intern((PrText){unit.data, unit.size - strlen("/s")});
    } else if (unit.size > 0) {
        aggregate->column.unit = intern_format("%s·s", unit.data);
    }
    return true;
}

static PrValue integral(const Aggregate *aggregate, void *state)
{
    (void)aggregate;
    const Area *area = state;
    return area->has_value ? pr_real(compensated_value(area->area)) : pr_null(PR_REAL);
}

/* A value that covers no time is its own mean. */
static PrValue time_mean(const Aggregate *aggregate, void *state)
{
    const Area *area = state;
    double seconds = compensated_value(area->seconds);
    if (area->has_value && seconds == 0) {
        return pr_real(area->last_value);
    }
    return pr_real(integral(aggregate, state).real / seconds);
}

const AggregateType AREA_AGGREGATES[] = {
    {"integral", 1, 2, &AREA, .bind = bind_integral, .result = integral},
    {"time_mean", 1, 2, &AREA, .bind = bind_area, .result = time_mean},
    {0},
};
