/* `each`: a report for every account, user or node, from the rows that the whole report read. */
#ifndef TEAMS_TEAMS_H
#define TEAMS_TEAMS_H

#include "report/job.h"

typedef struct Teams Teams;

/* Once the job is wired, and before it reads. NULL if the report has no `each`. */
Teams *teams_record(Job *whole);
/* Before the job is released. Accepts NULL. */
void teams_destroy(Teams *teams);

/* Once the sources are read: finds the teams that have rows in the period, in natural order.
 * Fails if no table can tell whose its rows are, or there are too many teams. */
bool teams_find(Teams *teams, size_t *count, PrError *error);
/* Then: the names of all teams, also of those with no rows in the period. */
const char *const *teams_names(const Teams *teams, size_t *count);

/* Starts a job for one of them and feeds it, so that it is ready to be composed. Release the job
 * even after a failure, and before the next is started. */
bool teams_start_job(Teams *teams, size_t index, Job *job, PrError *error);

#endif
