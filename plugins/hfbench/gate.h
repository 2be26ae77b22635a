/* The regression gate: each run against the median of the last sound runs before it. */
#ifndef HFBENCH_GATE_H
#define HFBENCH_GATE_H

#include "hfbench/options.h"

/* Gives each run of a sorted history its status, and the gated measures their baselines. */
void gate_judge(const Options *options, History *history);

/* The limit that a measure is above, or else its baseline. */
double gate_reference(const Measure *measure);

/* NULL for STATUS_UNJUDGED. */
const char *status_name(Status status);
bool status_fails(Status status);

#endif
