/* Adding a block's readings to the tallies and bins of their tracks. */
#ifndef GPUSTATS_ANALYSE_READINGS_H
#define GPUSTATS_ANALYSE_READINGS_H

#include "cluster.h"
#include "gpustats/read/block.h"

/* After steps_follow. */
void readings_add(Cluster *cluster, const Block *block, int64_t first_line);
/* For every block, as the count of errors before the period is the level to judge it by. */
void memory_errors_add(const Block *block);
void memory_errors_recall(const Log *passed_over);

#endif
