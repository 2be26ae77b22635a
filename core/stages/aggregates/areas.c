/* integral and time_mean: the area under a value over time, by trapezoids. */
#include "base/intern.h"
#include "base/memory.h"
#include "stages/aggregates/aggregate.h"
#include "stages/aggregates/compensated.h"
#include "stages/expr/coerce.h"
#include "table/unit.h"

typedef struct AreaPoint {
    PrTime time;
    double value;
    size_t series;
    bool is_set;
} AreaPoint;

typedef struct Trapezoids {
    Compensated area;
    Compensated seconds;
} Trapezoids;

/* Only the end shows whether devices took turns, so the area is taken in both ways. */
typedef struct Area {
    Trapezoids in_row_order;
    Trapezoids by_device;
    size_t number; /* among the aggregate's areas */
    AreaPoint last;
} Area;

static void extend(Trapezoids *sum, Clock *clock, double longest, AreaPoint *last, AreaPoint point)
{
    clock->handovers += last->is_set && last->series != point.series;
    double seconds = last->is_set ? clock_step(clock, last->time, point.time) : 0;
    if (seconds > 0 && seconds <= longest) {
        compensated_add(&sum->area, (last->value + point.value) / 2 * seconds);
        compensated_add(&sum->seconds, seconds);
    }
    *last = point;
}

static void add_point(Aggregate *aggregate, void *state, size_t row)
{
    Area *area = state;
    PrTime time = aggregate->second_values[row].integer;
    if (time == PR_NULL_INT) {
        return;
    }
    area->number = area->last.is_set ? area->number : aggregate->area_count++;
    size_t series = clock_series(&aggregate->clock, area->number, aggregate->batch, row);
    aggregate->points =
        mem_reserve(aggregate->points, &aggregate->point_capacity, series + 1, sizeof(AreaPoint));
    AreaPoint point = {time, aggregate->values[row].real, series, true};
    extend(&area->in_row_order, &aggregate->clock, aggregate->parameter, &area->last, point);
    extend(&area->by_device, &aggregate->device_clock, aggregate->parameter,
           &aggregate->points[series], point);
}

static void merge_trapezoids(Trapezoids *sum, const Trapezoids *other)
{
    compensated_merge(&sum->area, other->area);
    compensated_merge(&sum->seconds, other->seconds);
}

static void merge_areas(Aggregate *aggregate, void *state, const void *from)
{
    (void)aggregate;
    Area *area = state;
    const Area *other = from;
    merge_trapezoids(&area->in_row_order, &other->in_row_order);
    merge_trapezoids(&area->by_device, &other->by_device);
    if (!area->last.is_set) {
        area->last = other->last;
    }
}

static const Trapezoids *trapezoids_of(const Aggregate *aggregate, const Area *area)
{
    return clock_is_interleaved(&aggregate->clock) ? &area->by_device : &area->in_row_order;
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
    const Area *area = state;
    return area->last.is_set ? pr_real(compensated_value(trapezoids_of(aggregate, area)->area))
                             : pr_null(PR_REAL);
}

/* A value that covers no time is its own mean. */
static PrValue time_mean(const Aggregate *aggregate, void *state)
{
    const Area *area = state;
    double seconds = compensated_value(trapezoids_of(aggregate, area)->seconds);
    if (area->last.is_set && seconds == 0) {
        return pr_real(area->last.value);
    }
    return pr_real(integral(aggregate, state).real / seconds);
}

const AggregateType AREA_AGGREGATES[] = {
    {"integral", 1, 2, &AREA, .bind = bind_integral, .result = integral},
    {"time_mean", 1, 2, &AREA, .bind = bind_area, .result = time_mean},
    {0},
};
