/* The shortcut for long logs, whose series come round in the same order again and again. It gives
 * the same tallies, to the bit, as adding a row at a time. */
#ifndef REDUCE_ROUNDS_H
#define REDUCE_ROUNDS_H

#include "reduce/collect.h"

/* From `row` on, adds the rows that belong to the expected series and to the bin which that is
 * filling. Returns the first that does not. */
size_t rounds_add(Collection *collection, const Batch *batch, size_t row);

#endif
