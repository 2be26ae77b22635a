/* The jobs of a run that was repeated. GitHub lists them all for each attempt: one that was not
 * run again comes under a new id, with the times that it had before. */
#ifndef GHBALANCE_GITHUB_RERUNS_H
#define GHBALANCE_GITHUB_RERUNS_H

#include "ghbalance/jobs.h"

/* Puts earlier attempts first, and removes the repeats. Returns how many jobs are left. */
size_t reruns_drop_carried(Job *jobs, size_t count);

#endif
