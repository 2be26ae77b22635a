/* Which raw files lie behind a figure, found by making it again without some of them. */
#ifndef WAREHOUSE_PROOF_ORIGINS_H
#define WAREHOUSE_PROOF_ORIGINS_H

#include "warehouse/proof/report.h"

typedef enum Precision {
    PRECISION_EXACT,
    PRECISION_ROUGH,  /* there were too many to rule out all that play no part */
    PRECISION_UNKNOWN /* the report cannot be made again, so any file may count */
} Precision;

/* Adds "RUN/PATH" to `files` for each. `is_behind` marks the queries that feed the figure. A NULL
 * `figure` is the whole report. */
bool origins_find(const Warehouse *warehouse, const Report *report, const bool *is_behind,
                  const char *figure, PrDict *files, Precision *precision);

#endif
