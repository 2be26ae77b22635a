/* What a bar shows when it gets several rows. */
#ifndef REDUCE_COMBINE_H
#define REDUCE_COMBINE_H

#include "reduce/reducer.h"

#include <perfreport/types.h>

typedef enum Combine { COMBINE_MEAN, COMBINE_SUM, COMBINE_MIN, COMBINE_MAX } Combine;

/* As `given` says, unless that is NULL. Then amounts are added, and levels, whose sum would mean
 * nothing, are averaged: shares, rates, latencies and the like. */
Combine combine_choose(const char *given, const PrColumn *column, const char *unit);
double combine_tally(Combine combine, const Tally *tally);
/* "mean", "sum", "least" or "greatest". */
const char *combine_noun(Combine combine);

#endif
