/* Feeding a source's tables into the graph. */
#ifndef PLAN_READING_H
#define PLAN_READING_H

#include "host/record.h"
#include "plan/wiring.h"

#include <perfreport/entities.h>

/* Whether anything in the graph takes one of the source's tables. */
bool reading_is_needed(Wiring *wiring, const SourcePlan *source);

/* Runs the plugin and ends the source's tables, but for those that its review fills. `record` says
 * how it went. */
void reading_run(Wiring *wiring, const SourcePlan *source, SourceRecord *record);
/* True only if `first` reviews others, as accounting does, and so writes no file for `second`. */
bool reading_can_overlap(const SourcePlan *first, const SourcePlan *second);
/* As reading_run for each in turn. But the second starts at once, and lists and surveys its files
 * until it needs what the first may still change. */
void reading_run_overlapped(Wiring *wiring, const SourcePlan *const sources[2],
                            SourceRecord *const records[2]);
/* Runs the review, unless that is NULL, and ends the remaining tables. */
void reading_review(Wiring *wiring, const SourcePlan *source, const PrReview *review,
                    SourceRecord *record);

/* Gives the graph the columns that the plugin declares, and no rows. */
void reading_pretend(Wiring *wiring, const SourcePlan *source);

#endif
