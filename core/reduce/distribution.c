#include "reduce/distribution.h"

#include "stats/density.h"
#include "stats/stats.h"

enum {
    FEWEST_BINS = 5,
    MOST_BINS = 60,
    MOST_OUTLIERS = 200,
    MOST_STEPS = 1000,
    MOST_KERNELS = 4000,
    SLICES = 101
};

static const double WHISKER_LENGTH = 1.5;

/* 1, 2 or 5 times a power of ten. */
static double round_up(double width)
{
    double power = pow(10, floor(log10(width)));
    if (width <= power) {
        return power;
    }
    if (width <= 2 * power) {
        return 2 * power;
    }
    return width <= 5 * power ? 5 * power : 10 * power;
}

Bins bins_choose(Tally range, double wanted, bool is_whole, bool is_log)
{
    double low = is_log ? log10(range.min) : range.min;
    double high = is_log ? log10(range.max) : range.max;
    if (wanted > 0 && high > low) {
        return (Bins){low, (high - low) / wanted, (size_t)wanted, is_log};
    }
    /* Rice's rule, and half as many again since the rounding widens them. */
    double count = fmin(fmax(3 * cbrt(range.count), FEWEST_BINS), MOST_BINS);
    double least = fmax(fabs(low), fabs(high)) * 1e-12;
    double width = high > low ? (high - low) / count : fmax(fabs(low) / MOST_BINS, 1e-3);
    width = round_up(fmax(fmax(width, least), is_whole && !is_log ? 1 : 1e-300));
    double start = fmin(floor(low / width) * width, low);
    return (Bins){start, width, (size_t)((high - start) / width) + 1, is_log};
}

static double bin_edge(Bins bins, size_t index)
{
    double edge = bins.start + (double)index * bins.width;
    return bins.is_log ? pow(10, edge) : edge;
}

void series_make_histogram(Series *series, const Strand *strand, PrArena *arena)
{
    const Values *values = &strand->track->values[strand->measure];
    Bins bins = strand->bins;
    series->points = arena_allocate(arena, bins.count, sizeof(Point));
    series->count = bins.count;
    series->width = bin_edge(bins, 1) - bin_edge(bins, 0);
    for (size_t i = 0; i < bins.count; i++) {
        series->points[i] = (Point){bin_edge(bins, i), 0, (double)NAN, (double)NAN};
    }
    for (size_t i = 0; i < values->count; i++) {
        double value = bins.is_log ? log10(values->items[i]) : values->items[i];
        double index = fmin((value - bins.start) / bins.width, (double)(bins.count - 1));
        series->points[index > 0 ? (size_t)index : 0].y++;
    }
}

static int compare_numbers(const void *a, const void *b)
{
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Steps closer than a MOST_STEPS-th, both of the values and of their range, become one. */
void series_make_shares(Series *series, const Strand *strand, PrArena *arena)
{
    const Values *values = &strand->track->values[strand->measure];
    const double *items = values->items;
    size_t count = values->count;
    qsort(values->items, count, sizeof(double), compare_numbers);
    size_t stride = (count + MOST_STEPS - 1) / MOST_STEPS;
    double near = (items[count - 1] - items[0]) / MOST_STEPS;
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_end = i + 1 == count;
        if (!is_end && items[i + 1] == items[i]) {
            continue;
        }
        if (is_end || series->count == 0 || i - last >= stride ||
            items[i + 1] - items[last] > near) {
            series->points = arena_append(arena, series->points, series->count, sizeof(Point));
            series->points[series->count++] =
                (Point){items[i], (double)(i + 1) / (double)count, (double)NAN, (double)NAN};
            last = i;
        }
    }
}

/* Of too many, an even choice that has both extremes. */
static void keep_outliers(Box *box, double *outliers, size_t count, PrArena *arena)
{
    qsort(outliers, count, sizeof *outliers, compare_numbers);
    box->outlier_count = count < MOST_OUTLIERS ? count : MOST_OUTLIERS;
    box->outliers = arena_allocate(arena, box->outlier_count, sizeof(double));
    for (size_t i = 0; i < box->outlier_count; i++) {
        box->outliers[i] =
            outliers[count > MOST_OUTLIERS ? i * (count - 1) / (MOST_OUTLIERS - 1) : i];
    }
}

static Box make_box(Values *values, double x, PrArena *arena)
{
    Box box = {.x = x,
               .q1 = stats_quantile_in_place(values->items, values->count, 0.25),
               .median = stats_quantile_in_place(values->items, values->count, 0.5),
               .q3 = stats_quantile_in_place(values->items, values->count, 0.75)};
    double reach = WHISKER_LENGTH * (box.q3 - box.q1);
    box.low = box.q1;
    box.high = box.q3;
    size_t outlier_count = 0;
    for (size_t i = 0; i < values->count; i++) {
        double value = values->items[i];
        if (value < box.q1 - reach || value > box.q3 + reach) {
            values->items[i] = values->items[outlier_count];
            values->items[outlier_count++] = value;
        } else {
            box.low = fmin(box.low, value);
            box.high = fmax(box.high, value);
        }
    }
    keep_outliers(&box, values->items, outlier_count, arena);
    return box;
}

/* At most MOST_KERNELS of the values, at even ranks, as the axis places them. Returns how many. */
static size_t choose_kernels(Values *values, bool is_log, double *kernels)
{
    qsort(values->items, values->count, sizeof(double), compare_numbers);
    size_t first = 0;
    while (is_log && first < values->count && values->items[first] <= 0) {
        first++;
    }
    size_t all = values->count - first;
    size_t count = all < MOST_KERNELS ? all : MOST_KERNELS;
    for (size_t i = 0; i < count; i++) {
        double value = values->items[first + (count > 1 ? i * (all - 1) / (count - 1) : 0)];
        kernels[i] = is_log ? log(value) : value;
    }
    return count;
}

/* Values that are all equal have none. */
static void add_outline(Box *box, Values *values, bool is_log, PrArena *arena)
{
    double kernels[MOST_KERNELS];
    size_t count = choose_kernels(values, is_log, kernels);
    if (count == 0 || kernels[0] == kernels[count - 1]) {
        return;
    }
    double step = (kernels[count - 1] - kernels[0]) / (SLICES - 1);
    /* A narrower peak could fall between two slices. */
    double bandwidth = fmax(stats_bandwidth(kernels, count), step / 2);
    double thickest = 0;
    box->outline_count = SLICES;
    box->outline = arena_allocate(arena, SLICES, sizeof(Slice));
    for (size_t i = 0; i < SLICES; i++) {
        double at = kernels[0] + (double)i * step;
        box->outline[i] =
            (Slice){is_log ? exp(at) : at, stats_density(kernels, count, bandwidth, at)};
        thickest = fmax(thickest, box->outline[i].width);
    }
    for (size_t i = 0; i < SLICES; i++) {
        box->outline[i].width = fmin(box->outline[i].width / thickest, 1);
    }
}

static void make_boxes(Series *series, const Strand *strand, bool has_outlines, PrArena *arena)
{
    const ChartSpec *spec = strand->collection->spec;
    Track *track = strand->track;
    for (size_t i = strand->measure; i < track->value_list_count; i += spec->measure_count) {
        size_t category = spec->xs.count > 0 ? i / spec->measure_count : track->color;
        if (track->values[i].count == 0) {
            continue;
        }
        Box box = make_box(&track->values[i], (double)category, arena);
        if (has_outlines) {
            add_outline(&box, &track->values[i], options_flag(spec->options, "log_y"), arena);
        }
        series->boxes = arena_append(arena, series->boxes, series->box_count, sizeof box);
        series->boxes[series->box_count++] = box;
    }
}

void series_make_boxes(Series *series, const Strand *strand, PrArena *arena)
{
    make_boxes(series, strand, false, arena);
}

void series_make_densities(Series *series, const Strand *strand, PrArena *arena)
{
    make_boxes(series, strand, true, arena);
}
