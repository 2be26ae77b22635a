/* Sorting cells into groups, and measuring a group. All of it takes linear time. */
#ifndef IOTRACE_ANALYSIS_GROUPS_H
#define IOTRACE_ANALYSIS_GROUPS_H

#include "iotrace/analysis/keys.h"

/* Borrowed numbers of a run's cells. Those of one process stand together. */
typedef struct Selection {
    const Run *run;
    const uint32_t *cells;
    size_t count;
} Selection;

/* A group for each key, and a last one for the cells without. Cells keep their order. */
typedef struct Groups {
    const Keys *keys; /* borrowed */
    uint32_t *cells;
    uint32_t *ends;
} Groups;

Groups groups_make(Selection selection, const Keys *keys);
/* All the run's cells, by the keys of KEY_PROCESS. */
Groups groups_of_processes(const Keys *processes);
void groups_release(Groups *groups);

Selection groups_get(const Groups *groups, uint32_t key);
/* Only the groups of processes give a valid selection. */
Selection groups_all(const Groups *groups);

static inline const Cell *selection_cell(Selection selection, size_t index)
{
    return &selection.run->cells.items[selection.cells[index]];
}

Measures selection_sum(Selection selection);
/* Counts are sums, but each time is that of the process that has most of it, phase by phase. To
 * that comes the slowest rank's part of the records that all ranks share. */
Measures selection_slowest(Selection selection);
/* The same, of the cells of some files. `is_chosen` has a flag for each file of the run. */
Measures selection_slowest_on(Selection selection, const bool *is_chosen);

/* Counts the distinct files, processes or periods of one selection after another. */
typedef struct Census {
    uint32_t *seen_in[DIMENSION_COUNT]; /* for each id, the latest round that had it */
    uint32_t round;
} Census;

Census census_create(const Run *run);
void census_release(Census *census);

static inline void census_begin(Census *census)
{
    census->round++;
}

/* True the first time in a round that it is asked about this id. */
static inline bool census_is_new(Census *census, Dimension dimension, uint32_t id)
{
    bool is_new = census->seen_in[dimension][id] != census->round;
    census->seen_in[dimension][id] = census->round;
    return is_new;
}

/* A whole round. A record that all ranks share counts as all of them. */
double census_count(Census *census, Selection selection, Dimension dimension);

#endif
