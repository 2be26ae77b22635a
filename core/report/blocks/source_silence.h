/* A source that says nothing of the period must not pass for one that says all is well. */
#ifndef REPORT_BLOCKS_SOURCE_SILENCE_H
#define REPORT_BLOCKS_SOURCE_SILENCE_H

#include "host/record.h"
#include "plan/plan.h"

/* If the source failed, has no data in the period or is stale, fills `finding` and returns true. */
bool source_silence(const Plan *plan, const SourcePlan *source, const SourceRecord *record,
                    PrArena *arena, Finding *finding);

#endif
