/* Most of a log is sweep after sweep of the same GPUs at a usual interval. Such rows are taken a
 * GPU at a time, with its sums in registers, which gives the same figures in half the time. */
#ifndef GPUSTATS_ANALYSE_STEADY_RUNS_H
#define GPUSTATS_ANALYSE_STEADY_RUNS_H

#include "cluster.h"
#include "gpustats/read/block.h"

/* The run that starts at `row`, which may be empty. The log is oldest first, and steps_follow has
 * been through the rows before. Each row of the run is free of faults, and its GPU's newest by a
 * usual step. */
SteadyRun steady_run_at(const Block *block, size_t row);

#endif
