/* Histograms, cumulative shares, boxes and densities, from every value. */
#ifndef REDUCE_DISTRIBUTION_H
#define REDUCE_DISTRIBUTION_H

#include "reduce/series.h"

/* Bins that hold every value in `range`: `wanted` of them, or round ones if that is NaN. */
Bins bins_choose(Tally range, double wanted, bool is_whole, bool is_log);

/* These reorder the track's values. */
void series_make_histogram(Series *series, const Strand *strand, PrArena *arena);
void series_make_shares(Series *series, const Strand *strand, PrArena *arena);
void series_make_boxes(Series *series, const Strand *strand, PrArena *arena);
void series_make_densities(Series *series, const Strand *strand, PrArena *arena);

#endif
