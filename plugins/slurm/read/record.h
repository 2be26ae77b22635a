/* What one row of sacct says, whichever fields it has to say it with. */
#ifndef SLURM_READ_RECORD_H
#define SLURM_READ_RECORD_H

#include "slurm/read/fields.h"
#include "slurm/run.h"

PrText record_id(const Record *record);

/* What the accounting takes from a record. Any thread may make one. */
typedef struct Row {
    PrText id; /* of its job; borrowed from the record */
    bool is_step;
    bool has_owner; /* a user or a partition, which steps lack */
    bool has_bad_jobstats;
    double step_cpu_time;
    double step_memory_peak; /* the bytes that all its tasks used, or NaN */
    Run run;                 /* this and the next are unset in a step */
    const char *node_list;
} Row;

/* Without Elapsed, a job that has not ended has run until `now`. */
Row record_row(const Record *record, PrTime now);

#endif
