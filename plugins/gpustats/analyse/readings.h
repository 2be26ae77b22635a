/* Adding a block's readings to the tallies and bins of their tracks. */
#ifndef GPUSTATS_ANALYSE_READINGS_H
#define GPUSTATS_ANALYSE_READINGS_H

#include "cluster.h"
#include "gpustats/read/block.h"

/* After steps_follow. */
void readings_add(Cluster *cluster, const Block *block, int64_t first_line);

#endif
