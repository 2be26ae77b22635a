/* How busy the GPUs of each run were: from other sources' logs, or else from Jobstats. */
#ifndef SLURM_REVIEW_MEASURED_USE_H
#define SLURM_REVIEW_MEASURED_USE_H

#include "slurm/review/ledger.h"

/* Completes each booking. Fails if a table lacks a column that it needs. */
bool measured_use_add(Ledger *ledger, const PrRows *tables, size_t table_count, PrError *error);
/* The booking's use of one of its nodes in the period. */
Use measured_use_of_node(const Ledger *ledger, const Booking *booking, const char *node);

#endif
