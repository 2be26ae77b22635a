#include "render/chart/marks/trace.h"

enum { FEWEST_DENSE = 64 };

static const double COLUMN_WIDTH = 2;

static Sample place_point(const Plot *plot, const Series *series, const Point *point)
{
    double width = series->folded ? series->width : 0;
    Sample sample = {
        .x = scale_place(&plot->x.scale, point->x + width / 2),
        .y = scale_place(&plot->y.scale, point->y),
        .reach = RANGE_EMPTY,
    };
    sample.y = isnan(sample.x) ? NAN : sample.y;
    sample.span = series->folded ? plot_span(plot, point->x, width) : (Range){sample.x, sample.x};
    range_include(&sample.reach, scale_place(&plot->y.scale, point->low));
    range_include(&sample.reach, scale_place(&plot->y.scale, point->high));
    return sample;
}

/* Whether most points lie within a pixel of the one before. */
static bool is_dense(const Trace *trace)
{
    size_t close = 0;
    for (size_t i = 1; i < trace->count; i++) {
        close += trace->samples[i].x - trace->samples[i - 1].x < 1;
    }
    return trace->count >= FEWEST_DENSE && close > trace->count / 2;
}

static double column_of(const Sample *sample)
{
    return floor(sample->x / COLUMN_WIDTH);
}

/* Merges the samples of one column, from number `*next`, which has a value, on. */
static Sample take_column(const Trace *trace, size_t *next)
{
    double column = column_of(&trace->samples[*next]);
    Sample merged = {.reach = RANGE_EMPTY,
                     .span = {column * COLUMN_WIDTH, (column + 1) * COLUMN_WIDTH}};
    double count = 0;
    for (size_t i = *next; i < trace->count && column_of(&trace->samples[i]) == column; i++) {
        const Sample *sample = &trace->samples[i];
        if (!isnan(sample->y)) {
            merged.x += sample->x;
            merged.y += sample->y;
            range_include(&merged.reach, sample->y);
            merged.reach = range_union(merged.reach, sample->reach);
            merged.span = range_size(sample->span) > COLUMN_WIDTH ? sample->span : merged.span;
            count++;
            *next = i + 1;
        }
    }
    merged.x /= count;
    merged.y /= count;
    return merged;
}

/* In place. A gap stays if it leaves a column empty. */
static void merge_columns(Trace *trace)
{
    size_t kept = 0;
    bool gap = false;
    for (size_t next = 0; next < trace->count;) {
        if (isnan(trace->samples[next].y)) {
            gap = kept > 0;
            next++;
            continue;
        }
        Sample column = take_column(trace, &next);
        if (gap && column.span.low > trace->samples[kept - 1].span.high) {
            trace->samples[kept++] = (Sample){.y = NAN, .reach = RANGE_EMPTY};
        }
        trace->samples[kept++] = column;
        gap = false;
    }
    trace->count = kept;
}

Trace trace_series(const Plot *plot, const Series *series)
{
    Trace trace = {.series = series,
                   .samples = mem_resize(NULL, series->count + 1, sizeof(Sample)),
                   .count = series->count};
    for (size_t i = 0; i < series->count; i++) {
        trace.samples[i] = place_point(plot, series, &series->points[i]);
    }
    trace.dense = series->folded || is_dense(&trace);
    if (trace.dense) {
        merge_columns(&trace);
        trace_smooth(&trace);
    }
    return trace;
}

Spot *trace_spots(const Trace *trace, bool step, size_t *count)
{
    Spot *spots = mem_allocate(2 * trace->count, sizeof *spots);
    *count = 0;
    for (size_t i = 0; i < trace->count; i++) {
        const Sample *sample = &trace->samples[i];
        if (step && i > 0 && !isnan(sample->y) &&
            sample->x - sample[-1].x > 2 * COLUMN_WIDTH * trace->dense) {
            spots[(*count)++] = (Spot){sample->x, sample[-1].y};
        }
        spots[(*count)++] = (Spot){sample->x, sample->y};
    }
    return spots;
}
