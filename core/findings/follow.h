/* Following findings from one run to the next. */
#ifndef FINDINGS_FOLLOW_H
#define FINDINGS_FOLLOW_H

#include "document/document.h"
#include "document/past_run.h"
#include "findings/examined.h"

/* Marks each finding new or ongoing against `last`, which is NULL on a first run. Appends those of
 * `last` that have recovered, are unchecked or are found to hold still; their lists are borrowed.
 * `has_config` means that a source which is gone was removed on purpose. */
void findings_follow(Document *document, const Examined *examined, const PastRun *last,
                     bool has_config);

/* Marks one finding new or ongoing. */
void finding_follow_one(Finding *finding, const PastRun *last, PrTime now);

/* Both lists as one in `arena`, whose length goes to *count. Frees `added`. */
Finding *findings_join(PrArena *arena, const Finding *findings, size_t *count, Finding *added,
                       size_t added_count);

/* Brings a stored run into line with the one now before it, which was filled in later. Returns
 * whether anything changed. */
bool findings_restate(PastRun *run, const PastRun *before, PrArena *arena);

#endif
