/* The plan of one team's report. */
#ifndef TEAMS_TEAM_PLAN_H
#define TEAMS_TEAM_PLAN_H

#include "plan/plan.h"

typedef enum Presence { PRESENCE_NONE, PRESENCE_EMPTY, PRESENCE_ROWS } Presence;

/* What the team's report has of this table of a source; or, if `table` is NULL, of the source. */
typedef Presence (*HasTable)(const void *context, const SourcePlan *source, const char *table);

/* It has its own title, files and history, and only the blocks that the team has tables for. The
 * rest is borrowed from `whole`, or lies in `arena`; do not call plan_release. */
const Plan *team_plan(const Plan *whole, PrEntity team, HasTable has_table, const void *context,
                      PrArena *arena);

#endif
