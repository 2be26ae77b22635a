/* The bookings of each job, user, account, partition or node, and their sums over the period. */
#ifndef SLURM_REVIEW_GROUPS_H
#define SLURM_REVIEW_GROUPS_H

#include "slurm/review/ledger.h"

typedef enum Kind { KIND_JOB, KIND_USER, KIND_ACCOUNT, KIND_PARTITION, KIND_NODE } Kind;

/* "job", "user" and so on. */
const char *kind_name(Kind kind);

/* How much of what was asked for was used, over the jobs for which both are known. */
typedef struct Efficiency {
    double asked;
    double used;
} Efficiency;

typedef struct Tally {
    Use use;
    int64_t jobs;
    int64_t ended;  /* runs */
    int64_t failed; /* of those; the next three are among these */
    int64_t out_of_memory;
    int64_t node_failures;
    int64_t timeouts;
    Efficiency cpu;              /* CPU-hours */
    Efficiency cpu_without_gpus; /* the same, of jobs that held no GPU */
    Efficiency memory;           /* byte-hours, at each job's peak */
    Efficiency time;             /* hours, of completed jobs */
    double unused_limit_gpu_hours;
    double unused_limit_cpu_hours;
} Tally;

typedef struct Group {
    const char *name;
    const Booking **bookings; /* of all time */
    size_t count;
    Tally tally;
} Group;

/* Those with a job in the period, in order of first sight. They lie in the source's arena. */
typedef struct Groups {
    Kind kind;
    Group *items;
    size_t count;
} Groups;

Groups groups_by(const Ledger *ledger, Kind kind);

/* Of the jobs that started in the period. NaN if there are none. */
double group_median_wait(const Ledger *ledger, const Group *group);
/* NaN if nothing was asked for. */
double efficiency_ratio(Efficiency efficiency);

#endif
