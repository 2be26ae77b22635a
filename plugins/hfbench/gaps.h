/* Results that should be there and are not. */
#ifndef HFBENCH_GAPS_H
#define HFBENCH_GAPS_H

#include "hfbench/analysis.h"

/* Finds the metrics that runs now being judged lack, and fails those runs. */
void gaps_find(Analysis *analysis);

#endif
