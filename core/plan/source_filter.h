/* A source's `filter`. */
#ifndef PLAN_SOURCE_FILTER_H
#define PLAN_SOURCE_FILTER_H

#include "host/record.h"
#include "plan/wiring.h"

/* What can be checked before the columns are known. */
bool source_filter_check(const Plan *plan, const SourcePlan *source, PrError *error);

/* reading_run, but only what passes the source's filter, if it has one, reaches the graph. */
void source_filter_read(Wiring *wiring, const SourcePlan *source, SourceRecord *record);

#endif
