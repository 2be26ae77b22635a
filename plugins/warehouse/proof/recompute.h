/* Proving a report's figures from the raw files. */
#ifndef WAREHOUSE_PROOF_RECOMPUTE_H
#define WAREHOUSE_PROOF_RECOMPUTE_H

#include "warehouse/proof/report.h"

typedef struct Proof {
    const char *recomputed; /* a sentence on what was equal */
    const char *gaps;       /* what could not be verified, and why; NULL if all was */
} Proof;

/* Fails on any difference, and if the evidence is gone. */
bool report_recompute(const Warehouse *warehouse, const Report *report, Proof *proof);

#endif
