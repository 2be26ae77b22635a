/* Which runs and files the tables have, as of the first look. */
#ifndef LIB_WAREHOUSE_QUERY_INVENTORY_H
#define LIB_WAREHOUSE_QUERY_INVENTORY_H

#include "lib/warehouse/query/engine.h"
#include "lib/warehouse/warehouse.h"

typedef struct KnownRun {
    RunName name;
    bool is_warm;     /* it has its benchmark_run_fact file; else at most a lineage row */
    const char *file; /* its files' key below any table's folder */
    bool is_chosen;
} KnownRun;

typedef struct Inventory {
    const Warehouse *warehouse;
    Listing listings[TABLE_COUNT];
    bool is_listed[TABLE_COUNT];
    const char **paths[TABLE_COUNT];
    PrDict *ids; /* numbers `runs` */
    KnownRun *runs;
    size_t count;
    bool has_choice;
} Inventory;

/* Release it either way. */
bool inventory_open(const Warehouse *warehouse, Inventory *inventory);
void inventory_release(Inventory *inventory);

/* Chooses the runs that the tables hold from now on: all if there are no `ids`. Those past the warm
 * tier count only `with_lineage`. */
bool inventory_choose(Inventory *inventory, const char *const *ids, size_t count,
                      bool with_lineage);
/* The chosen runs' files of a table, and the SQL condition that their rows must meet, or NULL. */
bool inventory_files(Inventory *inventory, TableId id, Listing *files, const char **condition);
/* The result lasts until the next call for that table. An engine `is_local` if it needs files. */
bool inventory_table(Inventory *inventory, TableId id, bool is_local, EngineTable *table);

#endif
