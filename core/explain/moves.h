/* How a headline figure moved, and who moved it. */
#ifndef EXPLAIN_MOVES_H
#define EXPLAIN_MOVES_H

#include "document/document.h"

/* Whether it moved enough to be talked about: a share by a point, anything else by 3%. */
bool tile_has_moved(const Tile *tile);
/* Whether it counts rows, and so few that chance could have moved it this far. */
bool tile_may_have_moved_by_chance(const Tile *tile);

enum { BEFORE, NOW, PERIOD_COUNT };

/* What one entity adds to a figure that is a total, or a total divided by a weight. */
typedef struct Portion {
    const char *name; /* NULL for the rows that belong to nobody */
    double total[PERIOD_COUNT];
    double weight[PERIOD_COUNT];
} Portion;

/* All of a figure's rows, divided among the entities of one kind. */
typedef struct Partition {
    const char *kind;
    Portion *portions;
    size_t count;
    bool is_of_jobs; /* the rows are those of jobs */
} Partition;

/* Fills the tile's `split` from the partition in which the fewest entities explain the most, if
 * they explain much at all. Without `is_mean` the weights are not read. */
void tile_split_move(Tile *tile, const Partition *partitions, size_t count, bool is_mean,
                     PrArena *arena);

#endif
