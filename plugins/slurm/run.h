/* One run of a job, with its steps folded in. A job that was requeued has several. */
#ifndef SLURM_RUN_H
#define SLURM_RUN_H

#include <perfreport/kit.h>

/* A row of the table `runs`: the members are its columns, in order. Text is interned. What is
 * unknown is NULL, PR_NULL_INT or NaN. Durations are in seconds, and memory in bytes. */
typedef struct Run {
    PrTime time; /* when it ended, or the period's end if it ran past that */
    const char *job;
    const char *raw_id; /* $SLURM_JOB_ID, where that is not `job` */
    const char *cluster;
    const char *user;
    const char *account;
    const char *partition;
    const char *name;
    const char *state;
    const char *exit_code;
    PrTime submit;
    PrTime start;
    PrTime end;
    double wait;
    double elapsed;
    double time_limit;
    double nodes;
    double cpus;
    double gpus;
    double cpu_time;
    double memory;
    double memory_peak;
    double energy;
    /* From Jobstats. */
    double utilization;
    const char *gpu_means; /* in percent, by node: "n1:80 40,n2:0 0" */
} Run;

enum { RUN_COLUMN_COUNT = sizeof(Run) / sizeof(PrValue) };

/* From `name` to `time_limit`. The table `jobs` has these too. */
#define COURSE_COLUMNS                                                                           \
    {"name", PR_TEXT, .label = "Name"}, {"state", PR_TEXT, .label = "State"},                    \
        {"exit_code", PR_TEXT, .label = "Exit code"}, {"submit", PR_TIME, .label = "Submitted"}, \
        {"start", PR_TIME, .label = "Started"}, {"end", PR_TIME, .label = "Ended"},              \
        {"wait", PR_REAL, "Wait", "s", .better = PR_BETTER_LOWER},                               \
        {"elapsed", PR_REAL, "Elapsed", .unit = "s"},                                            \
    {                                                                                            \
        "time_limit", PR_REAL, "Time limit", .unit = "s"                                         \
    }

extern const PrColumn RUN_COLUMNS[RUN_COLUMN_COUNT];

Run run_unknown(void);
Run run_from_row(const PrRows *rows, size_t row);
void run_add_to_table(const Run *run, PrTable *table);

/* When it held its resources. False if it has not started, or no time of it is known. */
bool run_span(const Run *run, PrTime *start, PrTime *end);
bool run_is(const Run *run, const char *state);
bool run_has_ended(const Run *run);
/* It ended badly, and not by anyone's wish. */
bool run_has_failed(const Run *run);

#endif
