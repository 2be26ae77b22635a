/* An aggregate over a queue of rows, which join at one end and leave at the other. */
#ifndef STAGES_AGGREGATES_TRAIL_H
#define STAGES_AGGREGATES_TRAIL_H

#include "stages/aggregates/aggregate.h"

#include <glib.h>

/* Start from zeros. Every call takes the same aggregate. */
typedef struct Trail {
    char *entries;
    size_t capacity;
    size_t head; /* the oldest entry */
    size_t split;
    size_t end;
    void *newer;          /* the state of the entries from `split` on */
    GSequence *ascending; /* instead, for a percentile */
} Trail;

bool trail_suits(const Aggregate *aggregate);
/* Adds a row of the aggregate's current batch. Positions never fall. */
void trail_add(Trail *trail, Aggregate *aggregate, size_t row, int64_t position);
/* Removes the rows at this position and before. */
void trail_drop(Trail *trail, Aggregate *aggregate, int64_t position);
/* `scratch` has room for a state. */
PrValue trail_result(const Trail *trail, Aggregate *aggregate, void *scratch);
void trail_release(Trail *trail);

#endif
