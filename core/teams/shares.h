/* What teams.c finds out about the rows, for team_job.c to feed each team with its share. */
#ifndef TEAMS_SHARES_H
#define TEAMS_SHARES_H

#include "plan/replay.h"
#include "teams/membership.h"
#include "teams/teams.h"

/* A team's part of one table. */
typedef struct Share {
    size_t *batches; /* those with any of its rows */
    size_t count;
    bool is_in_period;
} Share;

typedef struct SharedTable {
    Clues clues;
    Share *shares; /* by team; teams past `share_count` have none */
    size_t share_count;
} SharedTable;

typedef struct SharedSource {
    SourceRecording recording;
    const SourceRecord *record;
    SharedTable *tables; /* as the recording's */
} SharedSource;

struct Teams {
    Job *whole;
    SharedSource *sources; /* as the plan's */
    Membership membership;
    size_t *reported; /* the numbers of the teams that get a report */
    PrArena arena;
    PrArena job_arena; /* of the team's job that was started last */
};

static inline Share share_of(const SharedTable *table, size_t team)
{
    return team < table->share_count ? table->shares[team] : (Share){0};
}

#endif
