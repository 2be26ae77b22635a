/* From values to places. */
#ifndef RENDER_CHART_SCALE_H
#define RENDER_CHART_SCALE_H

#include "render/paint/geometry.h"

#include <math.h>
#include <stdbool.h>

typedef struct Range {
    double low;
    double high;
} Range;

#define RANGE_EMPTY ((Range){INFINITY, -INFINITY})

static inline bool range_is_empty(Range range)
{
    return !(range.low <= range.high);
}

/* NaN changes nothing. */
static inline void range_include(Range *range, double value)
{
    range->low = value < range->low ? value : range->low;
    range->high = value > range->high ? value : range->high;
}

static inline Range range_union(Range a, Range b)
{
    return (Range){b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high};
}

static inline Range range_between(double a, double b)
{
    return a < b ? (Range){a, b} : (Range){b, a};
}

static inline double range_size(Range range)
{
    return range.high - range.low;
}

static inline double range_middle(Range range)
{
    return (range.low + range.high) / 2;
}

static inline bool is_placeable(double value, bool log)
{
    return isfinite(value) && (!log || value > 0);
}

typedef struct Scale {
    bool log;
    double low; /* the value at `from`, or its logarithm */
    double from;
    double slope;
} Scale;

/* `values` has a size, and is positive if `log`. */
static inline Scale scale_make(Range values, bool log, double from, double to)
{
    Range line = log ? (Range){log2(values.low), log2(values.high)} : values;
    return (Scale){log, line.low, from, (to - from) / range_size(line)};
}

/* NaN for a value that has no place. What lies far off is brought nearer, as cairo would draw it
 * in the wrong direction. */
static inline double scale_place(const Scale *scale, double value)
{
    const double farthest = 5e4;
    if (!is_placeable(value, scale->log)) {
        return NAN;
    }
    double distance = ((scale->log ? log2(value) : value) - scale->low) * scale->slope;
    return scale->from + clamp(distance, -farthest, farthest);
}

#endif
