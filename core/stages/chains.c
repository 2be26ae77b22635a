#include "stages/chains.h"

#include "base/memory.h"

void chains_add(Chains *chains, size_t group)
{
    size_t row = chains->row_count++;
    chains->next = mem_append(chains->next, row, sizeof *chains->next);
    chains->next[row] = PR_NOT_FOUND;
    if (group == chains->group_count) {
        chains->groups = mem_append(chains->groups, chains->group_count++, sizeof(Chain));
        chains->groups[group].first = row;
    } else {
        chains->next[chains->groups[group].last] = row;
    }
    chains->groups[group].last = row;
    chains->groups[group].count++;
}

void chains_release(Chains *chains)
{
    free(chains->groups);
    free(chains->next);
}
