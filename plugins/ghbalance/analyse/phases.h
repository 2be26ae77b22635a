/* The parts of the analysis, in the order they run. */
#ifndef GHBALANCE_ANALYSE_PHASES_H
#define GHBALANCE_ANALYSE_PHASES_H

#include "ghbalance/analyse/analysis.h"

/* Makes the suites, tests and series, and marks retries. */
void series_gather(Analysis *analysis);
void series_measure(Analysis *analysis);
/* Finds the steps and creep in each series, and the slowdowns that they add up to. */
void slowdowns_find(Analysis *analysis);
void ranking_make(Analysis *analysis);
/* Joins jobs into rounds. Jobs that only look like shards lose their shard number. */
void rounds_gather(Analysis *analysis);
void suites_measure(Analysis *analysis);
void plan_make(const Analysis *analysis, Suite *suite);

#endif
