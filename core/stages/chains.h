/* Row numbers listed by group, each list in the order of its rows. */
#ifndef STAGES_CHAINS_H
#define STAGES_CHAINS_H

#include <perfreport/basics.h>

typedef struct Chain {
    size_t first;
    size_t last;
    size_t count;
} Chain;

/* Start from zeros. Walk one with:
 * for (row = chains.groups[group].first; row != PR_NOT_FOUND; row = chains.next[row]) */
typedef struct Chains {
    Chain *groups;
    size_t group_count;
    size_t *next;
    size_t row_count;
} Chains;

/* Adds the next row. A new group's number is the count of groups so far. */
void chains_add(Chains *chains, size_t group);
void chains_release(Chains *chains);

#endif
