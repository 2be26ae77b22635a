/* A temporary warehouse that holds a report's input runs, with tables made anew from the raw files.
 */
#ifndef WAREHOUSE_PROOF_EVIDENCE_H
#define WAREHOUSE_PROOF_EVIDENCE_H

#include "lib/warehouse/curate/receipt.h"
#include "warehouse/proof/report.h"

typedef struct Evidence {
    const Warehouse *original;
    Warehouse copy;    /* it borrows all but its store */
    Receipt *receipts; /* of its runs */
    size_t count;
    const char *expired;  /* a run whose raw files are gone, or NULL */
    const char *outdated; /* a run whose stored tables are of an earlier edition, or NULL */
    const char
        *differing; /* a stored table file of this edition that came out otherwise, or NULL */
} Evidence;

/* With `keeps_outdated`, tables of an earlier edition are copied instead. Close it either way. */
bool evidence_gather(const Warehouse *warehouse, const Report *report, bool keeps_outdated,
                     Evidence *evidence);
void evidence_close(Evidence *evidence);

#endif
