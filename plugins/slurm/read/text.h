/* sacct's output as lines: between bars or other separators, or in columns of fixed width. */
#ifndef SLURM_READ_TEXT_H
#define SLURM_READ_TEXT_H

#include "slurm/read/accounting.h"

PrClaim text_probe(PrText head);
/* `head` is the start of the file, in whole lines. */
bool text_read(Accounting *accounting, const PrFile *file, PrText head, PrError *error);

#endif
