/* The runs of all of a source's files. Steps fold into their job, and a run that several dumps
 * hold counts once, as the latest of them has it. */
#ifndef SLURM_READ_ACCOUNTING_H
#define SLURM_READ_ACCOUNTING_H

#include "slurm/read/record.h"

/* Start from all zeros. */
typedef struct Steps {
    int64_t count;
    double cpu_time;
    double memory_peak;
} Steps;

typedef struct Entry {
    Run run;
    const char *node_list;
    Steps steps;
    size_t earlier; /* another run with the same number, or PR_NOT_FOUND */
    /* From name_jobs_apart. */
    size_t first_run;              /* of the same job */
    const char *shared_numbers[2]; /* its JobID and JobIDRaw, if other jobs have them too */
} Entry;

/* The rows that have one JobID. */
typedef struct JobNumber {
    size_t newest;  /* its entries' chain, or PR_NOT_FOUND */
    size_t current; /* the entry that takes its steps; PR_NOT_FOUND after a row that was outdated */
    Steps early;    /* those that came before the job's own row */
    const char *file; /* of the first of those */
    int64_t line;
} JobNumber;

/* Start from {.source = SOURCE}. */
typedef struct Accounting {
    PrSource *source;
    const char *file; /* where the next record lies */
    int64_t line;
    PrDict *ids;
    JobNumber *numbers; /* for each of `ids` */
    Entry *entries;
    size_t count;
    size_t last_job;
} Accounting;

void accounting_release(Accounting *accounting);

/* Takes a job's row or a step's. */
void accounting_add(Accounting *accounting, const Row *row);
/* Fills the table `runs`, and relates each job to its user, account, partition and nodes. */
void accounting_publish(Accounting *accounting);

#endif
