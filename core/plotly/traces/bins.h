/* The bins of histograms, in one direction. */
#ifndef PLOTLY_TRACES_BINS_H
#define PLOTLY_TRACES_BINS_H

#include "plotly/traces/types.h"

/* Bin number i reaches from mark i of `step` to just before mark i + 1. */
typedef struct Bins {
    FigStep step;
    size_t count;
} Bins;

/* The samples of one trace along one of its axes. */
typedef struct Binned {
    Draft *draft;
    size_t dimension;
    const double *samples;
    size_t count;
    Bins bins;
} Binned;

/* Sets the bins of traces that share their size and alignment. */
void choose_bins(Binned *const *group, size_t count);
/* PR_NOT_FOUND if the sample is in none. */
size_t find_bin(Bins bins, double sample);

#endif
