/* Where Slurm does not confine jobs to their devices, a job's log shows every GPU of its node. The
 * accounting says how many the job held, but not which. */
#ifndef GPUSTATS_ANALYSE_SURPLUS_GPUS_H
#define GPUSTATS_ANALYSE_SURPLUS_GPUS_H

#include "cluster.h"

/* Sets `is_surplus` in the tracks of the cluster's jobs, and returns whether it set any. A job that
 * was alone on a node keeps its busiest GPUs, since nobody else can have used them. One that had
 * neighbours keeps none. */
bool mark_surplus_gpus(const Cluster *cluster);

#endif
