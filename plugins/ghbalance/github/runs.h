/* Lists the workflow runs that the options and the report's period ask for. */
#ifndef GHBALANCE_GITHUB_RUNS_H
#define GHBALANCE_GITHUB_RUNS_H

#include "ghbalance/github/api.h"
#include "ghbalance/github/objects.h"

typedef struct RunList {
    ListedRun *runs; /* newest first; the caller frees them */
    size_t count;
    bool is_cut;     /* a page could not be had, so older runs are missing */
    bool is_limited; /* `limit` was reached before the period's start */
} RunList;

/* Includes the period before, for comparisons. Under --offline it lists the cached runs. */
bool runs_list(Api *api, RunList *list, PrError *error);

#endif
