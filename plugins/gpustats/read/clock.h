/* Turning the times that a file's rows give, if any, into one steady clock. */
#ifndef GPUSTATS_READ_CLOCK_H
#define GPUSTATS_READ_CLOCK_H

#include "block.h"

/* How far the reading of one file has come. */
typedef struct ClockState {
    PrTime latest; /* PR_NULL_INT at first */
    PrTime shift;  /* added to times without a date */
} ClockState;

/* Rewrites the block's times: to moments if the log is dated, else to the time since its start. */
void clock_settle(ClockState *state, Block *block);

/* For a log written in a zone that the source was not told: if the clocks were changed between two
 * samples that usually lie `interval` apart, by how much they were put forward; else 0. */
PrTime clock_change(const PrZone *zone, PrTime earlier, PrTime later, PrTime interval);

#endif
