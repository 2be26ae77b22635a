/* The model of a series: levels and slopes, and noise that may be correlated. */
#ifndef STATS_FIT_H
#define STATS_FIT_H

#include "stats/segments.h"

typedef struct Fit {
    const double *values;
    size_t count;
    Prices prices;
    Segment *segments; /* a level one lies at its median */
    size_t segment_count;
    double noise; /* about the segments; may be 0 */
} Fit;

/* Of finite values. It has no segments if they are too few, or all alike. Free `segments`. */
Fit fit_series(const double *values, size_t count);

#endif
