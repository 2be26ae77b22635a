/* The parts of the analysis, in the order they run. */
#ifndef GHBALANCE_ANALYSE_PASSES_H
#define GHBALANCE_ANALYSE_PASSES_H

#include "ghbalance/analyse/analysis.h"

/* Makes the suites, tests and series, and marks retries. */
void series_gather(Analysis *analysis);
/* Gives each series its figures, and finds the steps. */
void series_measure(Analysis *analysis);
void ranking_make(Analysis *analysis);
/* Joins jobs into rounds. Jobs that only look like shards lose their shard number. */
void rounds_gather(Analysis *analysis);
void suites_measure(Analysis *analysis);
void plan_make(const Analysis *analysis, Suite *suite);

#endif
