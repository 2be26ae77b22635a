/* The parts of a plan, hooked into one graph. */
#ifndef REPORT_JOB_H
#define REPORT_JOB_H

#include "report/blocks/block.h"

typedef struct Job {
    Wiring wiring;
    SourceRecord *records; /* for each source */
    Part *parts;
    size_t part_count;
} Job;

/* Release the job even after a failure, which is a mistake in the config. */
bool job_start(Job *job, const Plan *plan, PrError *error);
void job_release(Job *job);

/* Once the sources are read. A part that failed leaves a notice, and an error on the terminal. */
void job_compose(Job *job, Composer *composer);
/* The first fault of a block itself, rather than of its source; or NULL. */
const char *job_own_failure(const Job *job);

#endif
