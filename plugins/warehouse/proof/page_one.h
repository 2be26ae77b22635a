/* Comparing what a report says in words with what its recipe gives today. */
#ifndef WAREHOUSE_PROOF_PAGE_ONE_H
#define WAREHOUSE_PROOF_PAGE_ONE_H

#include "warehouse/proof/report.h"

/* Whether a mute, or a finding about the reading, sets the report's findings apart from those of
 * `replay`. A recipe holds neither. */
bool has_unrepeatable_findings(const Report *report, const PrJson *replay);
/* Fails, naming the first difference in the verdict, the opening or a story. */
bool compare_page_one(Context *context, const Report *report, const PrJson *replay);

#endif
