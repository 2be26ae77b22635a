/* What one row of sacct says, whichever fields it has to say it with. */
#ifndef SLURM_READ_RECORD_H
#define SLURM_READ_RECORD_H

#include "slurm/read/fields.h"
#include "slurm/run.h"

PrText record_id(const Record *record);
/* Of a job's row. Without Elapsed, a job that has not ended has run until `now`. */
Run record_run(const Record *record, PrTime now);
/* Of a step's row: the bytes that all its tasks used, or NaN. */
double record_memory_peak(const Record *record);

#endif
