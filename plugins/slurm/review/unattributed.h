/* GPU-hours in the logs that cannot be booked to any job of the accounting. */
#ifndef SLURM_REVIEW_UNATTRIBUTED_H
#define SLURM_REVIEW_UNATTRIBUTED_H

#include "slurm/review/ledger.h"

enum { UNATTRIBUTED_COLUMN_COUNT = 6 };

extern const PrColumn UNATTRIBUTED_COLUMNS[UNATTRIBUTED_COLUMN_COUNT];

/* `job` and `node` are what the log names; either may be NULL. */
void unattributed_add(Ledger *ledger, const char *job, const char *node, Use use);
/* Fills the table, and tells data health the sum. */
void unattributed_write(const Ledger *ledger, const PrTableSpec *table);

#endif
