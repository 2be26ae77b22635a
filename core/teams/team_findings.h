/* Which findings of the whole report a team is told of. */
#ifndef TEAMS_TEAM_FINDINGS_H
#define TEAMS_TEAM_FINDINGS_H

#include "document/finding.h"
#include "entities/relations.h"

typedef struct Audience {
    PrEntity team;
    const Relations *relations; /* of all teams */
    const PrPeriod *period;
    PrArena *arena; /* for the lists of findings that are changed */
} Audience;

/* The FindingSieve for an Audience. It takes out of a finding what it says of other teams. */
bool audience_is_told(void *audience, Finding *finding);

/* Stands for a message that may name another team's files or jobs. */
extern const char SEE_WHOLE_REPORT[];

#endif
