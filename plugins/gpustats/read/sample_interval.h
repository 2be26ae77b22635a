/* How often a log takes samples, and how many GPUs it has if its rows do not say. */
#ifndef GPUSTATS_READ_SAMPLE_INTERVAL_H
#define GPUSTATS_READ_SAMPLE_INTERVAL_H

#include "block.h"

/* Sets the log's sweeps, interval, order and surveyed span from the rows at its start. Returns how
 * many steps in time the interval rests on, or 0 if any of them goes backward. */
size_t study_timing(const Block *head, Log *log);

#endif
