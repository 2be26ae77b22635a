/* The lineage that a report's JSON holds. */
#ifndef WAREHOUSE_PROOF_REPORT_H
#define WAREHOUSE_PROOF_REPORT_H

#include "lib/warehouse/warehouse.h"

/* One query of one source. Its strings last as long as the report. */
typedef struct Drawn {
    const char *source;
    const char *plugin;
    const char *table; /* "SOURCE.TABLE" */
    const char *digest;
    RunName *runs;
    size_t run_count;
} Drawn;

typedef struct Report {
    const char *path;
    PrJson *root;
    Drawn *queries;
    size_t count;
} Report;

/* Fails if it has no query. Release it either way. */
bool report_read(Context *context, const char *path, Report *report);
void report_release(Report *report);
/* Release `items` with free(). */
Names drawn_run_ids(const Drawn *drawn);

/* Runs the query again over the report's input runs, and fails unless that gives each row that the
 * report has in the query's table. */
bool report_reproduce(const Warehouse *warehouse, const Report *report, const Drawn *drawn);

#endif
