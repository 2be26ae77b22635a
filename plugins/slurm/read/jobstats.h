/* What Jobstats leaves in a job's AdminComment: "JS1:" and the base64 of gzipped JSON. */
#ifndef SLURM_READ_JOBSTATS_H
#define SLURM_READ_JOBSTATS_H

#include "slurm/run.h"

/* Sets the run's measured use, if `comment` has any. False if it should have, but is damaged. */
bool jobstats_apply(PrText comment, Run *run);

#endif
