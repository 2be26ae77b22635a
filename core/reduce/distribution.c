#include "reduce/distribution.h"

#include "stats/stats.h"

enum { FEWEST_BINS = 5, MOST_BINS = 60, MOST_OUTLIERS = 200 };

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

void series_make_histogram(Series *series, const Values *values, Bins bins, PrArena *arena)
{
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

void series_add_box(Series *series, Values *values, double x, PrArena *arena)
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
    series->boxes = arena_append(arena, series->boxes, series->box_count, sizeof box);
    series->boxes[series->box_count++] = box;
}
