#include "iotrace/model/activity.h"

/* Darshan's heat maps have bins of 0.1 s times a power of two, so ours line up with them. */
#define FIRST_WIDTH (0.1 / 16384)
#define LATEST_SECOND 1e10
/* In bins. Keeps rounding from spilling an interval that ends on an edge into the next bin. */
#define EDGE_TOLERANCE 1e-9

static void fold_bins(double *bins)
{
    for (size_t i = 0; i < ACTIVITY_BINS; i++) {
        bins[i] = i < ACTIVITY_BINS / 2 ? bins[2 * i] + bins[2 * i + 1] : 0;
    }
}

static void double_width(Activity *activity)
{
    activity->width *= 2;
    activity->latest = (Interval){0};
    activity->bin_count = (activity->bin_count + 1) / 2;
    for (size_t channel = 0; channel < ACTIVITY_CHANNELS; channel++) {
        fold_bins(activity->totals[channel]);
    }
    for (size_t row = 0; row < activity->row_capacity; row++) {
        if (activity->rows[row] != NULL) {
            fold_bins(activity->rows[row]);
        }
    }
}

static double within(double value, double low, double high)
{
    return value > low ? (value < high ? value : high) : low;
}

void activity_cover(Activity *activity, double width, double end)
{
    end = within(end, 0, LATEST_SECOND);
    width = within(width, 0, LATEST_SECOND);
    activity->width = activity->width > 0 ? activity->width : FIRST_WIDTH;
    while (activity->width * (1 + EDGE_TOLERANCE) < width ||
           end / activity->width - EDGE_TOLERANCE > ACTIVITY_BINS) {
        double_width(activity);
    }
    activity->bins_per_second = 1 / activity->width;
    size_t needed = (size_t)within(ceil(end / activity->width - EDGE_TOLERANCE), 1, ACTIVITY_BINS);
    activity->bin_count = needed > activity->bin_count ? needed : activity->bin_count;
}

static double *row_bins(Activity *activity, uint32_t row)
{
    if (row >= activity->row_capacity) {
        activity->rows = pr_array_reserve(activity->rows, &activity->row_capacity, (size_t)row + 1,
                                          sizeof *activity->rows);
    }
    if (activity->rows[row] == NULL) {
        activity->rows[row] = pr_allocate(ACTIVITY_BINS, sizeof(double));
    }
    return activity->rows[row];
}

void activity_spread(Activity *activity, uint32_t row, size_t channel, double start, double end,
                     double amount)
{
    if (!(end < activity->width * (double)activity->bin_count) || activity->bin_count == 0) {
        activity_cover(activity, 0, end);
    }
    double limit = (double)activity->bin_count - EDGE_TOLERANCE;
    start = within(start * activity->bins_per_second + EDGE_TOLERANCE, 0, limit);
    end = within(end * activity->bins_per_second - EDGE_TOLERANCE, start, limit);
    double *bins = row != NO_ID ? row_bins(activity, row) : NULL;
    int first = (int)start;
    int last = (int)end;
    activity->latest_bin = (size_t)last;
    activity->latest =
        (Interval){last * activity->width, (last + 1 - 2 * EDGE_TOLERANCE) * activity->width};
    for (int bin = first; bin <= last; bin++) {
        double part = amount;
        if (first < last) {
            part *= (fmin(end, bin + 1) - fmax(start, bin)) / (end - start);
        }
        activity->totals[channel][bin] += part;
        if (bins != NULL) {
            bins[bin] += part;
        }
    }
}

void activity_release(Activity *activity)
{
    for (size_t row = 0; row < activity->row_capacity; row++) {
        free(activity->rows[row]);
    }
    free(activity->rows);
}
