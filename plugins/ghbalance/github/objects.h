/* GitHub's run and job objects. */
#ifndef GHBALANCE_GITHUB_OBJECTS_H
#define GHBALANCE_GITHUB_OBJECTS_H

#include "ghbalance/jobs.h"

typedef struct ListedRun {
    Run run;
    int64_t id;
    int64_t workflow_id;
    int64_t attempts;
    /* NULL while the run goes on. After that it changes only if the run is repeated. */
    const char *state;
} ListedRun;

/* Copies the few members that this plugin reads, at any depth. */
void objects_copy(PrJsonWriter *json, const char *key, const PrJson *value);

ListedRun objects_run(const PrJson *object);
Job objects_job(const PrJson *object, const Run *run);

#endif
