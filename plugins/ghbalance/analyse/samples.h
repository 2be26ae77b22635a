/* A growing list of times, and the figures that sum it up. */
#ifndef GHBALANCE_ANALYSE_SAMPLES_H
#define GHBALANCE_ANALYSE_SAMPLES_H

#include "ghbalance/jobs.h"

/* Start from all zeros, and release `values` with free(). */
typedef struct Samples {
    double *values; /* oldest first */
    size_t count;
    size_t capacity;
} Samples;

typedef struct Figures {
    size_t count;
    double median;
    double p90;
    double max;
    double spread; /* from the 10th to the 90th percentile, as a ratio of the median */
    double trend;  /* from the older half's median to the newer half's, as a ratio */
} Figures;

/* NaN is left out. */
void samples_add(Samples *samples, double value);
double samples_quantile(Samples samples, double fraction);
double samples_median(Samples samples);
/* A view of the last `count`, or of all if there are fewer. */
Samples samples_newest(Samples samples, size_t count);
Figures samples_figures(Samples samples);

/* NaN unless `whole` is above zero. */
double ratio_of(double part, double whole);

#endif
