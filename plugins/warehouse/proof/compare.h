/* Comparing a report with the one that its recipe gives today. */
#ifndef WAREHOUSE_PROOF_COMPARE_H
#define WAREHOUSE_PROOF_COMPARE_H

#include "warehouse/proof/report.h"

/* What was found equal. Release `unchecked.items` with free(). */
typedef struct Tally {
    size_t tiles;
    size_t charts;
    size_t tables;
    Names unchecked; /* figures that draw on more than the warehouse, or have no recipe */
    const char *why_not_page_one; /* NULL if the verdict and page one were compared */
} Tally;

/* Fails, naming the first difference. `replay` may be NULL if the report has no recipe.
 * `tally` is replaced. */
bool compare_reports(Context *context, const Report *report, const PrJson *replay, Tally *tally);

#endif
