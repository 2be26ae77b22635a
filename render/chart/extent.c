#include "render/chart/extent.h"

#include "render/chart/marks/marks.h"
#include "render/chart/stack.h"
#include "table/unit.h"

/* Within these, sums and differences of values are safe. */
static const double LARGEST = 1e300;
static const double SMALLEST = 1e-280;
/* In seconds; later than any time. */
static const double LATEST = 1e10;

static void include(Range *range, const Axis *axis, double value)
{
    if (is_placeable(value, axis->log)) {
        range_include(range, value);
    }
}

static void include_points(Extent *extent, const Axis *x, const Panel *panel, const Series *series)
{
    double width = x->kind == AXIS_CATEGORY ? 0 : series->width;
    for (const Point *point = series->points; point < series->points + series->count; point++) {
        include(&extent->x, x, point->x);
        extent->last_start = point->x > extent->last_start ? point->x : extent->last_start;
        include(&extent->x, x, point->x + width);
        include(&extent->y, &panel->y, point->y);
        if (!panel->mark->is_colored_by_value) {
            include(&extent->y, &panel->y, point->low);
            include(&extent->y, &panel->y, point->high);
        }
        bool empty_bin = mark_type(panel)->is_gapless && point->y == 0;
        extent->unplaced += !empty_bin && ((panel->y.log && point->y <= 0) ||
                                           (x->log && point->x <= 0 && !isnan(point->y)));
    }
}

static void include_boxes(Extent *extent, const Axis *x, const Panel *panel, const Series *series)
{
    for (size_t b = 0; b < series->box_count; b++) {
        const Box *box = &series->boxes[b];
        const double values[] = {box->low, box->q1, box->median, box->q3, box->high};
        include(&extent->x, x, box->x);
        for (size_t i = 0; i < PR_COUNT(values); i++) {
            include(&extent->y, &panel->y, values[i]);
        }
        for (size_t i = 0; i < box->outlier_count; i++) {
            include(&extent->y, &panel->y, box->outliers[i]);
        }
    }
}

static void include_stack(Extent *extent, const Panel *panel)
{
    Stack stack = stack_begin(panel, STACK_MOST_SLOTS);
    for (size_t s = 0; s < panel->series_count; s++) {
        if (stack_add(&stack, &panel->series[s])) {
            for (size_t i = 0; i < stack.count; i++) {
                include(&extent->y, &panel->y, stack.slots[i].top);
            }
        }
    }
    stack_release(&stack);
}

static Extent extent_of_layer(const Axis *x, const Panel *panel)
{
    Extent extent = {.x = RANGE_EMPTY, .y = RANGE_EMPTY, .last_start = -INFINITY};
    for (size_t i = 0; i < panel->series_count; i++) {
        if (panel->series[i].count > 0) {
            include_points(&extent, x, panel, &panel->series[i]);
        }
        include_boxes(&extent, x, panel, &panel->series[i]);
    }
    if (panel->stacked) {
        include_stack(&extent, panel);
    }
    return extent;
}

Extent extent_of_panel(const Axis *x, const Panel *panel)
{
    Extent all = {RANGE_EMPTY, RANGE_EMPTY, RANGE_EMPTY, .last_start = -INFINITY};
    for (const Panel *layer = panel; layer != NULL; layer = layer->overlay) {
        Extent own = extent_of_layer(x, layer);
        Range *ys = layer->is_on_second_axis ? &all.y2 : &all.y;
        *ys = range_union(*ys, own.y);
        all.x = range_union(all.x, own.x);
        all.last_start = fmax(all.last_start, own.last_start);
        all.unplaced += own.unplaced;
    }
    return all;
}

/* Some room around a single value. */
static Range widen(const Axis *axis, double value)
{
    const double minute = 60;
    if (axis->log) {
        return (Range){value / 2, value * 2};
    }
    if (axis->kind == AXIS_TIME && fabs(value) < LATEST) {
        return (Range){value - minute, value + minute};
    }
    if (fabs(value) < SMALLEST) {
        UnitMeaning meaning = unit_meaning(axis->unit);
        return (Range){0, meaning.family == UNIT_SHARE ? 1 / meaning.in_base : 1};
    }
    return range_between(0, value * 1.25);
}

static bool is_single_value(const Axis *axis, Range range)
{
    /* Ticks are counted in doubles, and times are marked to the millisecond. */
    const double finest_share = 1e-12;
    const double finest_time = 2e-3;
    double finest = fmax(SMALLEST, finest_share * fmax(fabs(range.low), fabs(range.high)));
    return range_size(range) < (axis->kind == AXIS_TIME ? fmax(finest, finest_time) : finest);
}

Range extent_settle(const Axis *axis, Range data)
{
    if (axis->kind == AXIS_CATEGORY) {
        return (Range){-0.5, fmax((double)axis->category_count, 1) - 0.5};
    }
    double least = axis->log ? SMALLEST : -LARGEST;
    double min = is_placeable(axis->min, axis->log) ? clamp(axis->min, least, LARGEST) : NAN;
    double max = is_placeable(axis->max, axis->log) ? clamp(axis->max, least, LARGEST) : NAN;
    if (range_is_empty(data)) {
        data.low = data.high = axis->log ? 1 : 0;
    }
    data = (Range){clamp(data.low, least, LARGEST), clamp(data.high, least, LARGEST)};
    if (is_single_value(axis, data)) {
        data = widen(axis, data.high);
    }
    Range range = {isnan(min) ? data.low : min, isnan(max) ? data.high : max};
    if (!is_single_value(axis, range)) {
        return range;
    }
    /* The limits leave no room, or all the data lies beyond one. */
    double limit = isnan(min) ? range.high : range.low;
    double other = axis->log ? limit / 2 : fmax(fabs(limit) / 2, 1);
    return isnan(min) ? (Range){limit - other, limit} : (Range){limit, limit + other};
}

Range extent_settle_places(const Axis *axis, Range data)
{
    if (axis->kind == AXIS_NUMBER && !axis->log && data.low == data.high) {
        double margin = fmax(fabs(data.low) / 10, 1);
        data = (Range){data.low - margin, data.low + margin};
    }
    return extent_settle(axis, data);
}

/* With the room that one layer needs around the data. */
static Range add_room(const Panel *panel, Range data)
{
    /* An axis that would start this near to zero starts at it. */
    const double near_zero = 0.3;
    /* Room for the figure over the tallest bar, and for the shortest bar on a log axis. */
    const double headroom = 1.08;
    const double footroom = 0.7;
    const Axis *axis = &panel->y;
    bool bars = panel->mark->is_from_zero && !panel->mark->is_continuous;
    bool share = unit_meaning(axis->unit).family == UNIT_SHARE;
    if (mark_type(panel)->shows_figures && !panel->horizontal && panel->overlay == NULL && !share &&
        data.high > 0) {
        data.high *= headroom;
    }
    if (bars && axis->log) {
        data.low *= footroom;
    }
    for (size_t i = 0; i < panel->threshold_count; i++) {
        include(&data, axis, panel->thresholds[i].at);
    }
    bool from_zero = panel->mark->is_from_zero || data.low < near_zero * data.high;
    if (from_zero && axis->kind == AXIS_NUMBER) {
        include(&data, axis, 0);
    }
    return data;
}

Range extent_settle_values(const Panel *panel, bool is_second, Range data)
{
    const Axis *axis = &panel->y;
    data = is_second ? data : add_room(panel, data);
    for (const Panel *layer = panel->overlay; layer != NULL; layer = layer->overlay) {
        if (layer->is_on_second_axis == is_second) {
            axis = &layer->y;
            data = add_room(layer, data);
        }
    }
    return extent_settle(axis, data);
}
