/* Columns along x that all of a panel's series share, in which those can be compared and merged. */
#ifndef REDUCE_CROWD_COLUMNS_H
#define REDUCE_CROWD_COLUMNS_H

#include "base/memory.h"
#include "document/chart.h"

typedef struct Columns {
    double start;
    double width;
    size_t count;
    size_t state_count; /* the panel's */
} Columns;

typedef enum Merge {
    MERGE_TYPICAL, /* the mean, or the commonest state */
    MERGE_SUM
} Merge;

/* As wide as the panel's coarsest series, or wider to be about `most`. Categories are each one. */
Columns columns_of_panel(const Axis *x, const Panel *panel, size_t most);
size_t column_at(Columns columns, double x);

/* A value for each column, or NaN where no series has one. The caller frees the array. */
double *columns_merge(Columns columns, const Series *series, size_t count, Merge merge);
/* The same as a series without a name. It keeps its gaps as points if it `is_continuous`. */
Series columns_series(Columns columns, const Series *series, size_t count, Merge merge,
                      bool is_continuous, PrArena *arena);

/* For each series, the mean fourth power of its distance from the typical one, in which a short
 * spike outweighs long noise; or for states, the share that differ. With `only_outstanding`, a
 * score that is not far above the others is 0. The caller frees the array. */
double *columns_score(Columns columns, const Panel *panel, bool only_outstanding);

#endif
