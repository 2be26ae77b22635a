#include "render/chart/marks/trace.h"

enum { FEWEST_DENSE = 64 };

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

/* How many of the steps from point to point are shorter than `distance`. */
static size_t count_steps(const Trace *trace, double distance)
{
    size_t count = 0;
    for (size_t i = 1; i < trace->count; i++) {
        count += trace->samples[i].x - trace->samples[i - 1].x < distance;
    }
    return count;
}

/* Whether the zigzags of so many lines like this would cover much of the plot. */
static bool is_tangled(const Plot *plot, const Trace *trace)
{
    const double most_cover = 0.25;
    double ink = 0;
    for (size_t i = 1; i < trace->count; i++) {
        double stroke = fabs(trace->samples[i].y - trace->samples[i - 1].y);
        ink += stroke < plot->area.height ? stroke : 0;
    }
    double lines = (double)plot->panel->series_count;
    return lines > 1 && ink * lines > most_cover * plot->area.width * plot->area.height;
}

/* Wide enough for a few points each. 0 if the points have room to be drawn one by one. */
static double column_width(const Plot *plot, const Trace *trace)
{
    const double points_each = 4;
    const double narrowest = 2;
    const double widest = 8;
    if (trace->series->folded) {
        return narrowest;
    }
    if (trace->count < FEWEST_DENSE) {
        return 0;
    }
    for (int width = (int)narrowest; width <= widest; width++) {
        if (count_steps(trace, width / points_each) > trace->count / 2) {
            return width <= points_each || is_tangled(plot, trace) ? width : 0;
        }
    }
    return 0;
}

/* Merges the samples of one column, from number `*next`, which has a value, on. */
static Sample take_column(const Trace *trace, double width, size_t *next)
{
    double column = floor(trace->samples[*next].x / width);
    Sample merged = {.reach = RANGE_EMPTY, .span = {column * width, (column + 1) * width}};
    double count = 0;
    for (size_t i = *next; i < trace->count && floor(trace->samples[i].x / width) == column; i++) {
        const Sample *sample = &trace->samples[i];
        if (!isnan(sample->y)) {
            merged.x += sample->x;
            merged.y += sample->y;
            range_include(&merged.reach, sample->y);
            merged.reach = range_union(merged.reach, sample->reach);
            merged.span = range_size(sample->span) > width ? sample->span : merged.span;
            count++;
            *next = i + 1;
        }
    }
    merged.x /= count;
    merged.y /= count;
    return merged;
}

/* In place. A gap stays if it leaves a column empty. */
static void merge_columns(Trace *trace, double width)
{
    size_t kept = 0;
    bool gap = false;
    for (size_t next = 0; next < trace->count;) {
        if (isnan(trace->samples[next].y)) {
            gap = kept > 0;
            next++;
            continue;
        }
        Sample column = take_column(trace, width, &next);
        if (gap && column.span.low >= trace->samples[kept - 1].span.high + 1) {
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
    double width = column_width(plot, &trace);
    trace.dense = width > 0;
    if (trace.dense) {
        merge_columns(&trace, width);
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
            !(trace->dense && sample->span.low <= sample[-1].span.high)) {
            spots[(*count)++] = (Spot){sample->x, sample[-1].y};
        }
        spots[(*count)++] = (Spot){sample->x, sample->y};
    }
    return spots;
}
