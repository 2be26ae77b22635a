/* Which runs the gate answers for. Many branches may write to one store, so the newest run need not
 * be the caller's. */
#ifndef HFBENCH_TRIALS_H
#define HFBENCH_TRIALS_H

#include "hfbench/analysis.h"

/* Puts the runs that the caller answers for on trial. Fails if the `commit` option has no run,
 * since a gate that judges nothing would pass. */
bool trials_choose(Analysis *analysis, PrError *error);

#endif
