/* Logs that give a GPU the same name at the same time. They may repeat each other, or come from two
 * machines that their paths do not tell apart. Their rows decide. */
#ifndef GPUSTATS_ANALYSE_OVERLAPS_H
#define GPUSTATS_ANALYSE_OVERLAPS_H

#include "cluster.h"

/* Sets the log's `suffix` if it contradicts an earlier one. Call when its turn comes. */
void overlaps_judge(Cluster *cluster, Log *log);

#endif
