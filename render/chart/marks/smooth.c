/* Calming a dense trace. Columns are averaged only with neighbours on the same level, so jitter
 * goes while steps, dips and gaps keep their edges. Brief excursions are spikes while they are
 * rare; in a restless trace, where they recur every few columns, they count as jitter too. */
#include "render/chart/marks/trace.h"

/* In columns, on either side. */
enum { CALM_REACH = 4, RESTLESS_REACH = 8, RECURRENCE = 14 };

/* In pixels: less than this does not stand out. */
static const double STANDING_OUT = 5;

typedef struct Column {
    double height; /* its own less the slope through it, or that of its zigzag */
    double noise;  /* the usual height around it */
    Range usual;   /* its reach without spikes */
    size_t first;  /* the columns on its level */
    size_t last;
    Range hull; /* of their usual reach */
} Column;

typedef struct Smoother {
    const Sample *samples;
    Column *columns;
    size_t count;
    bool restless;
} Smoother;

static size_t window_start(size_t middle, size_t reach)
{
    return middle > reach ? middle - reach : 0;
}

static size_t window_end(const Smoother *smoother, size_t middle, size_t reach)
{
    return middle + reach < smoother->count ? middle + reach + 1 : smoother->count;
}

static double height_of(const Smoother *smoother, size_t index)
{
    const Sample *sample = &smoother->samples[index];
    double in = index > 0 ? sample->y - sample[-1].y : NAN;
    double out = index + 1 < smoother->count ? sample[1].y - sample->y : NAN;
    double height = range_size(sample->reach) - (isnan(in + out) ? 0 : fabs(in + out));
    double zigzag = in * out < 0 ? fmin(fabs(in), fabs(out)) : 0;
    return height > zigzag ? height : zigzag;
}

/* Of five columns, so that neither a step nor a spike counts as noise. */
static double median_height(const Smoother *smoother, size_t middle)
{
    double heights[5] = {0};
    size_t count = 0;
    for (size_t i = window_start(middle, 2); i < window_end(smoother, middle, 2); i++) {
        size_t place = count++;
        for (; place > 0 && heights[place - 1] > smoother->columns[i].height; place--) {
            heights[place] = heights[place - 1];
        }
        heights[place] = smoother->columns[i].height;
    }
    return heights[count / 2];
}

/* A height that is reached again on both sides. Beyond an end, anything is. */
static double recurring_height(const Smoother *smoother, size_t middle)
{
    Range before = {0, middle < RECURRENCE ? INFINITY : 0};
    Range after = {0, middle + RECURRENCE >= smoother->count ? INFINITY : 0};
    for (size_t i = window_start(middle, RECURRENCE); i <= middle; i++) {
        range_include(&before, smoother->columns[i].height);
    }
    for (size_t i = middle; i < window_end(smoother, middle, RECURRENCE); i++) {
        range_include(&after, smoother->columns[i].height);
    }
    return before.high < after.high ? before.high : after.high;
}

static void measure_noise(Smoother *smoother)
{
    Column *columns = smoother->columns;
    for (size_t i = 0; i < smoother->count; i++) {
        columns[i].height = height_of(smoother, i);
    }
    size_t excursions = 0;
    for (size_t i = 0; i < smoother->count; i++) {
        columns[i].noise = median_height(smoother, i);
        excursions += columns[i].height > 2 * columns[i].noise + STANDING_OUT;
    }
    smoother->restless =
        smoother->count > 2 * RECURRENCE && excursions * RECURRENCE > smoother->count;
    for (size_t i = 0; smoother->restless && i < smoother->count; i++) {
        columns[i].noise = recurring_height(smoother, i);
    }
}

/* A spike is an end of a column that at most one of its neighbours comes near. */
static Range usual_reach(const Smoother *smoother, size_t own)
{
    const size_t company = 3; /* counting itself */
    const Sample *sample = &smoother->samples[own];
    double near = STANDING_OUT + smoother->columns[own].noise / 4;
    size_t reach = smoother->restless ? 2 * RECURRENCE : CALM_REACH;
    size_t end = window_end(smoother, own, reach);
    size_t as_low = 0;
    size_t as_high = 0;
    for (size_t i = window_start(own, reach); i < end && (as_low < company || as_high < company);
         i++) {
        as_low += smoother->samples[i].reach.low < sample->reach.low + near;
        as_high += smoother->samples[i].reach.high > sample->reach.high - near;
    }
    return (Range){as_low >= company ? sample->reach.low : sample->y,
                   as_high >= company ? sample->reach.high : sample->y};
}

static bool is_level_with(const Smoother *smoother, size_t own, size_t other)
{
    const double farthest = 32;
    const Sample *a = &smoother->samples[own];
    const Sample *b = &smoother->samples[other];
    double tolerance = (smoother->restless ? 0.9 : 1.25) * smoother->columns[own].noise + 0.5;
    return fabs(a->y - b->y) <= tolerance && fabs(a->x - b->x) <= farthest;
}

static void find_level(const Smoother *smoother, size_t own, size_t reach)
{
    Column *column = &smoother->columns[own];
    column->first = column->last = own;
    column->hull = column->usual;
    while (column->first > window_start(own, reach) &&
           is_level_with(smoother, own, column->first - 1)) {
        column->hull = range_union(column->hull, smoother->columns[--column->first].usual);
    }
    while (column->last + 1 < window_end(smoother, own, reach) &&
           is_level_with(smoother, own, column->last + 1)) {
        column->hull = range_union(column->hull, smoother->columns[++column->last].usual);
    }
}

static bool is_at_an_end(const Smoother *smoother, size_t index)
{
    const Sample *sample = &smoother->samples[index];
    return index == 0 || index + 1 == smoother->count || isnan(sample[-1].y) || isnan(sample[1].y);
}

static Sample smoothed(const Smoother *smoother, size_t own, size_t reach)
{
    /* A column at an end may hold only a sample or two. */
    const double partial = 0.05;
    const Column *columns = smoother->columns;
    Sample sample = smoother->samples[own];
    double y = 0;
    Range shade = {0, 0};
    double weights = 0;
    for (size_t i = columns[own].first; i <= columns[own].last; i++) {
        double weight = (int)(reach + 1 - (i < own ? own - i : i - own));
        weight *= is_at_an_end(smoother, i) ? partial : 1;
        y += weight * smoother->samples[i].y;
        shade.low += weight * columns[i].hull.low;
        shade.high += weight * columns[i].hull.high;
        weights += weight;
    }
    sample.y = y / weights;
    sample.shade =
        range_union(columns[own].usual, (Range){shade.low / weights, shade.high / weights});
    range_include(&sample.shade, sample.y);
    return sample;
}

void trace_smooth(Trace *trace)
{
    Smoother smoother = {trace->samples, mem_allocate(trace->count, sizeof(Column)), trace->count,
                         false};
    measure_noise(&smoother);
    size_t reach = smoother.restless ? RESTLESS_REACH : CALM_REACH;
    for (size_t i = 0; i < trace->count; i++) {
        smoother.columns[i].usual = usual_reach(&smoother, i);
    }
    for (size_t i = 0; i < trace->count; i++) {
        find_level(&smoother, i, reach);
    }
    Sample *samples = mem_allocate(trace->count, sizeof *samples);
    for (size_t i = 0; i < trace->count; i++) {
        samples[i] = smoothed(&smoother, i, reach);
    }
    free(smoother.columns);
    free(trace->samples);
    trace->samples = samples;
}
