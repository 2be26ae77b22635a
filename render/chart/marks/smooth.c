/* Calming a dense trace. Columns are averaged only with neighbours on the same level, so jitter
 * goes while steps, dips and gaps keep their edges. */
#include "render/chart/marks/trace.h"

enum { REACH = 4 /* columns on either side */ };

typedef struct Column {
    double noise; /* the usual height of the columns around it */
    Range usual;
    size_t first; /* the columns on its level */
    size_t last;
    Range hull; /* of their usual reach */
} Column;

/* A column's height, less what the slope through it explains. */
static double height_of(const Trace *trace, size_t index)
{
    if (index >= trace->count || isnan(trace->samples[index].y)) {
        return 0;
    }
    const Sample *sample = &trace->samples[index];
    double rise = index > 0 && index + 1 < trace->count ? fabs(sample[1].y - sample[-1].y) : 0;
    double height = range_size(sample->reach) - (isnan(rise) ? 0 : rise);
    return height > 0 ? height : 0;
}

/* The median of five heights, so that neither a step nor a spike counts as noise. */
static double noise_at(const Trace *trace, size_t middle)
{
    double heights[5];
    for (size_t i = 0; i < PR_COUNT(heights); i++) {
        double height = height_of(trace, middle + i - PR_COUNT(heights) / 2);
        size_t place = i;
        for (; place > 0 && heights[place - 1] > height; place--) {
            heights[place] = heights[place - 1];
        }
        heights[place] = height;
    }
    return heights[PR_COUNT(heights) / 2];
}

static bool is_level_with(const Trace *trace, const Column *columns, size_t own, size_t other)
{
    const double widest_step = 8;
    const Sample *a = &trace->samples[own];
    const Sample *b = &trace->samples[other];
    return fabs(a->y - b->y) <= 1.5 * columns[own].noise + 0.5 &&
           fabs(a->x - b->x) <= REACH * widest_step;
}

/* The column's reach without its spikes: the ends that at most one of its neighbours comes near. */
static Range usual_reach(const Trace *trace, size_t own, double noise)
{
    const Sample *sample = &trace->samples[own];
    double near = 4 + noise / 2;
    size_t as_low = 0;
    size_t as_high = 0;
    for (size_t i = own > REACH ? own - REACH : 0; i <= own + REACH && i < trace->count; i++) {
        as_low += trace->samples[i].reach.low < sample->reach.low + near;
        as_high += trace->samples[i].reach.high > sample->reach.high - near;
    }
    return (Range){as_low > 2 ? sample->reach.low : sample->y,
                   as_high > 2 ? sample->reach.high : sample->y};
}

static void find_level(const Trace *trace, Column *columns, size_t own)
{
    Column *column = &columns[own];
    column->first = column->last = own;
    while (column->first > 0 && own - column->first < REACH &&
           is_level_with(trace, columns, own, column->first - 1)) {
        column->first--;
    }
    while (column->last + 1 < trace->count && column->last - own < REACH &&
           is_level_with(trace, columns, own, column->last + 1)) {
        column->last++;
    }
    column->hull = RANGE_EMPTY;
    for (size_t i = column->first; i <= column->last; i++) {
        column->hull = range_union(column->hull, columns[i].usual);
    }
}

static Sample smoothed(const Trace *trace, const Column *columns, size_t own)
{
    Sample sample = trace->samples[own];
    double y = 0;
    Range shade = {0, 0};
    double weights = 0;
    for (size_t i = columns[own].first; i <= columns[own].last; i++) {
        double weight = REACH + 1 - (double)(i < own ? own - i : i - own);
        y += weight * trace->samples[i].y;
        shade.low += weight * columns[i].hull.low;
        shade.high += weight * columns[i].hull.high;
        weights += weight;
    }
    sample.y = y / weights;
    sample.shade = (Range){shade.low / weights, shade.high / weights};
    range_include(&sample.shade, sample.y);
    return sample;
}

void trace_smooth(Trace *trace)
{
    Column *columns = mem_allocate(trace->count, sizeof *columns);
    Sample *samples = mem_allocate(trace->count, sizeof *samples);
    for (size_t i = 0; i < trace->count; i++) {
        columns[i].noise = noise_at(trace, i);
        columns[i].usual = usual_reach(trace, i, columns[i].noise);
    }
    for (size_t i = 0; i < trace->count; i++) {
        find_level(trace, columns, i);
    }
    for (size_t i = 0; i < trace->count; i++) {
        samples[i] = isnan(trace->samples[i].y) ? trace->samples[i] : smoothed(trace, columns, i);
    }
    free(columns);
    free(trace->samples);
    trace->samples = samples;
}
