/* A GPU's use over time, in bins of one width for all GPUs. The width doubles as the logs' span
 * grows, so memory follows the number of jobs and GPUs and not that of rows. */
#ifndef GPUSTATS_ANALYSE_TIME_BINS_H
#define GPUSTATS_ANALYSE_TIME_BINS_H

#include "gpustats/read/log.h"

/* Sums over samples. A sample's weight is the time that it stands for, where that is known. */
typedef struct Bin {
    double weight;
    double held;   /* seconds */
    double rated;  /* the weight of samples with a utilization */
    double busy;   /* their utilization times their weight */
    double idle;   /* the weight of those at 0% */
    double energy; /* Wh; NaN without any */
    double heat;   /* the peak temperature; NaN without any */
    /* Bins are most of the memory of many GPUs, and these two need few digits. */
    float slowed;    /* 1 if heat slowed the clocks, 0 if not, NaN if unknown */
    float unmetered; /* the weight of samples without energy, such as the first of a log */
} Bin;

#define EMPTY_BIN ((Bin){.energy = NAN, .heat = NAN, .slowed = NAN})

/* Bin 0 starts at `origin`. */
typedef struct Grid {
    PrTime origin;
    PrTime width;
    Span span;
} Grid;

/* Neighbouring bins. Start from zeros, and release `items` with free(). */
typedef struct Bins {
    PrTime width; /* which the grid's may have outgrown */
    int64_t first;
    size_t count;
    size_t capacity;
    Bin *items;
} Bins;

Grid grid_starting_at(PrTime origin);
/* Widens the bins until a few hundred cover the grid's span and `time`. */
void grid_cover(Grid *grid, PrTime time);
void grid_widen(Grid *grid, PrTime least_width);
PrTime grid_time(const Grid *grid, int64_t bin);

/* The bin that holds `time`, valid until the bins next change. *extent becomes its span. */
Bin *bins_at(Bins *bins, Grid *grid, PrTime time, Span *extent);
/* Brings the bins to the grid's width. */
void bins_settle(Bins *bins, const Grid *grid);
/* Adds `more`, which is settled, from bin number `from` on. */
void bins_add(Bins *sum, const Bins *more, int64_t from);

/* These give NaN without readings. */
double bin_utilization(const Bin *bin);
double bin_idle_seconds(const Bin *bin);
double bin_power(const Bin *bin);

/* Rounded a little, so that the mean of equal values is that value. NaN without weight. */
static inline double weighted_mean(double sum, double weight)
{
    static const double FINEST = 1e12;
    return weight > 0 ? rint(sum / weight * FINEST) / FINEST : NAN;
}

/* As fmax, but for a call, and NaN only if both are. */
static inline double larger(double known, double value)
{
    return value > known || isnan(known) ? value : known;
}

static inline double sum_of_known(double sum, double value)
{
    return isnan(value) ? sum : isnan(sum) ? value : sum + value;
}

#endif
