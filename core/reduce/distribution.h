/* Histograms and boxes, from every value. */
#ifndef REDUCE_DISTRIBUTION_H
#define REDUCE_DISTRIBUTION_H

#include "reduce/series.h"

/* Equal bins. On a log axis they are equal in log10, and the members are in those terms. */
typedef struct Bins {
    double start;
    double width;
    size_t count;
    bool is_log;
} Bins;

/* Bins that hold every value in `range`: `wanted` of them, or round ones if that is NaN. */
Bins bins_choose(Tally range, double wanted, bool is_whole, bool is_log);
void series_make_histogram(Series *series, const Values *values, Bins bins, PrArena *arena);

/* Appends a box at `x`, reordering the values, of which there is at least one. */
void series_add_box(Series *series, Values *values, double x, PrArena *arena);

#endif
