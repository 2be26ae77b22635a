/* What keeps `prune` away from a run: a hold, or a published report that rests on it. */
#ifndef LIB_WAREHOUSE_RAW_HOLDS_H
#define LIB_WAREHOUSE_RAW_HOLDS_H

#include "lib/warehouse/warehouse.h"

/* Close it either way. */
typedef struct Holds {
    PrDict *held;
    PrDict *published;
    /* When the newest query was recorded whose runs were not; null if there is none. Any run
     * that was stored by then may lie behind it. */
    PrTime unknown_until;
} Holds;

bool holds_open(const Warehouse *warehouse, Holds *holds);
void holds_close(Holds *holds);

bool hold_set(const Warehouse *warehouse, const char *run_id, bool is_held);
/* Records that a report drew on `runs` through the query with that digest, or withdraws this. */
bool publication_set(const Warehouse *warehouse, const char *query_digest, Names runs,
                     bool is_published);

#endif
