/* [notify]: telling people of a report that has been written. */
#ifndef NOTIFY_NOTIFY_H
#define NOTIFY_NOTIFY_H

#include "plan/plan.h"

extern const PrOption NOTIFY_OPTIONS[];

/* Finds a [notify]'s mistakes, and contacts nobody. */
bool notify_check(const Plan *plan, const Definition *definition, PrError *error);
/* Whether a [notify] attaches the PDF of this plan's report, which may be a team's. */
bool notify_needs_pdf(const Plan *plan);
/* Delivers through each [notify] that is for this report. `paths` are its files. Says on the
 * terminal what failed, and then returns false. */
bool notify_deliver(const Plan *plan, const Document *document, const char *const *paths,
                    size_t path_count);
/* `teams` are all that the data names, in any period. Says on the terminal which [notify] is for a
 * team that is unknown, and then returns false. */
bool notify_check_teams(const Plan *plan, const char *const *teams, size_t count);

#endif
