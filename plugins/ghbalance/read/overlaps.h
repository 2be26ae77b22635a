/* Counts a job once when several files have it, as exports of overlapping weeks do. */
#ifndef GHBALANCE_READ_OVERLAPS_H
#define GHBALANCE_READ_OVERLAPS_H

#include "ghbalance/jobs.h"

/* Joins jobs of one identity, if they share attempts and agree on all that they share.
 * Jobs from tables need more evidence. */
void overlaps_merge(History *history);

#endif
