/* The plugin's tables. The review fills all but the first. */
#ifndef SLURM_REVIEW_TABLES_H
#define SLURM_REVIEW_TABLES_H

#include "slurm/review/ledger.h"

extern const PrTableSpec SLURM_TABLES[];

void tables_write(const Ledger *ledger);

#endif
