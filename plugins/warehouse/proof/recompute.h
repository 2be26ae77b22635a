/* Proving a report's figures from the raw files. */
#ifndef WAREHOUSE_PROOF_RECOMPUTE_H
#define WAREHOUSE_PROOF_RECOMPUTE_H

#include "warehouse/proof/report.h"

/* Fails on any difference, and if the evidence is gone. Returns a sentence on what was equal. */
const char *report_recompute(const Warehouse *warehouse, const Report *report);

#endif
