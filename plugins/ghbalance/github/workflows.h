/* The names of a repository's workflows. A run's own name is its `run-name`, if it has one. */
#ifndef GHBALANCE_GITHUB_WORKFLOWS_H
#define GHBALANCE_GITHUB_WORKFLOWS_H

#include "ghbalance/github/api.h"
#include "ghbalance/github/objects.h"

typedef struct Workflow {
    int64_t id;
    const char *name;
} Workflow;

/* Start from zeros. The items lie in the source's arena. */
typedef struct Workflows {
    Workflow *items;
    size_t count;
    bool is_listed;
} Workflows;

/* Asks once. It stays empty if the server, or the cache under --offline, has no such list. */
bool workflows_list(Api *api, Workflows *workflows, PrError *error);
/* The id of the only workflow of that name, as text; else NULL. */
const char *workflows_id_of(const Workflows *workflows, const char *name);
/* The name of the run's workflow, or the run's own if that is not listed. */
const char *workflows_name_of(const Workflows *workflows, const ListedRun *listed);

#endif
