/* The runs of all of a source's files. Steps fold into their job, and a run that several dumps
 * hold counts once, as the latest of them has it. */
#ifndef SLURM_READ_ACCOUNTING_H
#define SLURM_READ_ACCOUNTING_H

#include "slurm/read/fields.h"
#include "slurm/run.h"

/* Start from {.source = SOURCE}. */
typedef struct Accounting {
    PrSource *source;
    const char *file; /* where the next record lies */
    int64_t line;
    PrDict *ids;
    struct Job *jobs; /* for each of `ids` */
    struct Entry *entries;
    size_t count;
    size_t last_job;
} Accounting;

void accounting_release(Accounting *accounting);

/* Takes a job's row or a step's. */
void accounting_add(Accounting *accounting, const Record *record);
/* Fills the table `runs`, and relates each job to its user, account, partition and nodes. */
void accounting_publish(Accounting *accounting);

#endif
