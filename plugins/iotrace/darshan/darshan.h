/* Darshan's binary logs. A job may have many: one for each process or step. */
#ifndef IOTRACE_DARSHAN_DARSHAN_H
#define IOTRACE_DARSHAN_DARSHAN_H

#include "iotrace/darshan/log.h"
#include "iotrace/model/run.h"

/* Logs in order of their start. */
typedef struct Job {
    const Log *logs;
    size_t log_count;
} Job;

typedef struct JobList {
    Log *logs;
    size_t log_count;
    Job *jobs;
    size_t job_count;
} JobList;

/* Reads the logs' headers, and groups the logs by user and job id, as far as context->job
 * allows. A damaged log among others is counted as skipped. Call jobs_release whether or not this
 * succeeds. */
bool jobs_find(const Context *context, const PrFile *files, size_t count, JobList *list,
               PrError *error);
void jobs_release(JobList *list);
/* Removes the logs whose records another has. They must be in order of job, user and start. */
void jobs_drop_repeated_logs(const Context *context, JobList *list);

/* NULL on failure. Any thread may call. */
Run *darshan_read(const Context *context, Job job, PrError *error);

#endif
