/* Amounts over time, in a fixed number of bins whose width doubles as the run grows. */
#ifndef IOTRACE_MODEL_ACTIVITY_H
#define IOTRACE_MODEL_ACTIVITY_H

#include "iotrace/model/cells.h"

enum { ACTIVITY_BINS = 200, ACTIVITY_CHANNELS = 2 };

/* Seconds since the run began. */
typedef struct Interval {
    double start;
    double end;
} Interval;

/* Start from all zeros. */
typedef struct Activity {
    double width; /* in seconds; 0 while there is nothing */
    double bins_per_second;
    size_t bin_count;
    double totals[ACTIVITY_CHANNELS][ACTIVITY_BINS];
    double **rows; /* both channels together; NULL for an idle row */
    size_t row_capacity;
    size_t latest_bin;
    Interval latest; /* well inside that bin */
} Activity;

/* Spreads `amount` evenly from `start` to `end`. `row` may be NO_ID. */
void activity_spread(Activity *activity, uint32_t row, size_t channel, double start, double end,
                     double amount);

/* The same, but quick for a call that lies in the bin of the one before, as most do. */
static inline void activity_add(Activity *activity, uint32_t row, size_t channel, Interval when,
                                double amount)
{
    double *bins = row < activity->row_capacity ? activity->rows[row] : NULL;
    if (!(when.start > activity->latest.start && when.end < activity->latest.end &&
          when.start <= when.end) ||
        (bins == NULL && row != NO_ID)) {
        activity_spread(activity, row, channel, when.start, when.end, amount);
        return;
    }
    activity->totals[channel][activity->latest_bin] += amount;
    if (bins != NULL) {
        bins[activity->latest_bin] += amount;
    }
}

/* Makes the bins at least `width` wide, and enough of them to reach `end`. */
void activity_cover(Activity *activity, double width, double end);
void activity_release(Activity *activity);

static inline double activity_at(const Activity *activity, size_t row, size_t bin)
{
    return row < activity->row_capacity && activity->rows[row] != NULL ? activity->rows[row][bin]
                                                                       : 0;
}

#endif
