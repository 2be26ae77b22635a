/* The output of sacct --json, from Slurm 21.08 on. */
#ifndef SLURM_READ_JSON_H
#define SLURM_READ_JSON_H

#include "slurm/read/accounting.h"

PrClaim json_probe(PrText head);
bool json_read(Accounting *accounting, const PrFile *file, PrError *error);

#endif
