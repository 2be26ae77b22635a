/* The parts of a plan, hooked into one graph. */
#ifndef REPORT_JOB_H
#define REPORT_JOB_H

#include "report/memory.h"

typedef struct Job {
    Wiring wiring;
    SourceRecord *records; /* for each source */
    Part *parts;
    size_t part_count;
} Job;

/* Release the job even after a failure, which is a mistake in the config. */
bool job_start(Job *job, const Plan *plan, PrError *error);
void job_release(Job *job);

/* Before the sources are read: from now on, columns that only the data can tell are no mistake of
 * the config's if they do not suit a block. */
void job_tolerate_bad_data(Job *job);

/* Once the sources are read. A part that failed leaves a notice, and an error on the terminal. */
void job_compose(Job *job, Composer *composer, const Memory *memory);
/* The first fault of a block itself, rather than of its source; or NULL. */
const char *job_own_failure(const Job *job);

#endif
