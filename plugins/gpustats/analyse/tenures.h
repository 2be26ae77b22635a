/* A log of a whole node names no job, but the accounting knows which job held the node when. The
 * use of each of its GPUs is kept apart by that job. */
#ifndef GPUSTATS_ANALYSE_TENURES_H
#define GPUSTATS_ANALYSE_TENURES_H

#include "cluster.h"

/* As bins_at for the track's bins. *extent also ends where the GPU changes hands. */
Bin *track_bin_at(const Cluster *cluster, Track *track, PrTime time, Span *extent);
/* Once the grid has its final width, adds the tenures' bins to the track's. */
void track_sum_tenures(Track *track);
/* Whether jobs held the GPU for most of the time that was logged. */
bool track_is_mostly_booked(const Track *track);
/* For a new track of this log. NULL unless it is to have tenures. */
const char *allocation_of_whole_node(Cluster *cluster, const Gpu *gpu, const Log *log);

#endif
