/* The zone of a report that names none. */
#ifndef PLAN_DEFAULT_ZONE_H
#define PLAN_DEFAULT_ZONE_H

#include "plan/plan.h"

/* Tools write local time without a zone, and such a time compares with the machine's clock only
 * in the machine's zone. So this is "local" if the run reads that clock and counts something from
 * it, or if one source reviews another. Otherwise it is "UTC", in which times stay as written, and
 * the output is the same anywhere. It may be asked before the plan has its sources. */
const char *plan_default_zone(const Plan *plan);

#endif
