/* One number may stand for several jobs: each cluster counts for itself, and the count wraps around
 * or starts anew. A job that was requeued, though, has several runs under its one number. */
#ifndef SLURM_READ_JOB_NUMBERS_H
#define SLURM_READ_JOB_NUMBERS_H

#include "slurm/read/accounting.h"

/* Whether two rows with one number are the same run, as two dumps have it. */
bool is_same_run(const Entry *a, const Entry *b, const PrZone *zone);

/* Gives each job whose number another has too a name of its own: 123@CLUSTER, or 123#1 and 123#2.
 * Numbers that are shared move from the entries' runs to their `shared_numbers`. */
void name_jobs_apart(Accounting *accounting);

#endif
