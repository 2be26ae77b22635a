/* Whose a row is. A "team" is one value of `each`: an account, a user, a node. */
#ifndef TEAMS_MEMBERSHIP_H
#define TEAMS_MEMBERSHIP_H

#include "entities/relations.h"
#include "table/table.h"

/* Numbers of teams. */
typedef struct Owners {
    const size_t *teams;
    size_t count;
} Owners;

bool owners_include(Owners owners, size_t team);

/* Start from {.kind = KIND, .relations = RELATIONS}. */
typedef struct Membership {
    const char *kind;
    const Relations *relations;
    const char **names; /* of the teams met so far, interned */
    size_t count;
    PrDict *numbers;
    PrDict *cells;  /* those that have been looked up */
    Owners *owners; /* for each of them */
    PrArena arena;
} Membership;

void membership_release(Membership *membership);

/* The columns of a table that tell whose its rows are, the most telling first. */
typedef struct Clues {
    size_t *columns;
    size_t count;
} Clues;

/* It has none if no row can be any team's. They last as long as the membership. */
Clues membership_clues(Membership *membership, const Schema *schema);
/* Stores the owners of each row of the batch. */
void membership_of_rows(Membership *membership, const Schema *schema, Clues clues,
                        const Batch *batch, Owners *owners);

typedef enum Standing {
    STANDING_UNKNOWN, /* nothing ties it to any team */
    STANDING_OWN,
    STANDING_SHARED, /* a node or the like, which the team used beside others */
    STANDING_FOREIGN
} Standing;

/* What `entity` was to `team` at some moment of `when`. */
Standing membership_standing(const Relations *relations, PrEntity team, PrEntity entity,
                             Interval when);

#endif
