/* Writing the tables. Each call leaves out those that the run does not use. */
#ifndef IOTRACE_TABLES_TABLES_H
#define IOTRACE_TABLES_TABLES_H

#include "iotrace/analysis/checks.h"

/* summary, layers, dxt, sizes and access: what one run and the sum of many both have. */
void tables_write_totals(const Context *context, const Summary *summary);
/* checks, modules, spans and storage_targets. */
void tables_write_lists(const Analysis *analysis, Outcomes outcomes);
/* files, hotspots, mounts, processes and periods. */
void tables_write_groups(Analysis *analysis);
/* heat_map, bandwidth and busy. */
void tables_write_timelines(const Run *run);
/* bottlenecks, top_bottlenecks and views. */
void tables_write_bottlenecks(Analysis *analysis);

#endif
