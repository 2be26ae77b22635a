/* The lineage that a report's JSON holds. */
#ifndef WAREHOUSE_PROOF_REPORT_H
#define WAREHOUSE_PROOF_REPORT_H

#include "lib/warehouse/warehouse.h"

typedef struct InputRun {
    RunName name;
    bool was_pruned; /* the query saw only its lineage row */
} InputRun;

/* One query of one source. Its strings last as long as the report. */
typedef struct Drawn {
    const char *source;
    const char *plugin;
    const char *table; /* "SOURCE.TABLE" */
    const char *digest;
    InputRun *runs;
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
/* Of those that were not pruned. Release `items` with free(). */
Names drawn_run_ids(const Drawn *drawn);

/* Whether this source of the report has a recorded query. */
bool report_has_query(const Report *report, PrText source);
/* Whether the report's figure `id` may be called `name`: "train.busy" may be called "busy". */
bool figure_is_called(const char *id, const char *name);

#endif
