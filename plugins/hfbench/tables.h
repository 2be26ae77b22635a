/* The plugin's tables. */
#ifndef HFBENCH_TABLES_H
#define HFBENCH_TABLES_H

#include "hfbench/analysis.h"

extern const PrTableSpec HFBENCH_TABLES[];

/* records, runs and gate. */
void tables_write_runs(const Analysis *analysis);
/* overview, changes and points. */
void tables_write_series(const Analysis *analysis);

#endif
