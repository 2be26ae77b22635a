/* Sources that need have no row in the report's period. */
#ifndef PLAN_OUTSIDE_PERIOD_H
#define PLAN_OUTSIDE_PERIOD_H

#include "document/document.h"
#include "plan/plan.h"

/* Whether it is only joined to others, as a list of hosts is, or only read with `period = all`, as
 * last year's baseline is. */
bool source_stands_outside_period(const Plan *plan, const SourcePlan *source,
                                  const SourceHealth *health);

#endif
