/* Makes the warehouse's folders known to Trino as external tables. No file is ever changed. */
#ifndef LIB_WAREHOUSE_TRINO_REGISTRY_H
#define LIB_WAREHOUSE_TRINO_REGISTRY_H

#include "lib/warehouse/query/engine.h"
#include "lib/warehouse/trino/cluster.h"

typedef struct Registration {
    const char *table;
    const char
        *comment;    /* what Trino has; it says which files and columns the table was made for */
    bool is_current; /* checked, and its partitions synchronised, by this run */
} Registration;

/* Set `cluster`, and start the rest from zeros. Text is interned. */
typedef struct Registry {
    Cluster *cluster;
    const char *schema; /* NULL until the first table is prepared */
    bool is_listed;
    Registration *tables;
    size_t count;
} Registry;

/* Sets `name` to the table's full, quoted name; or to NULL if it has no files yet. */
bool registry_prepare(Registry *registry, const EngineTable *table, const char **name,
                      PrError *error);
void registry_release(Registry *registry);

#endif
