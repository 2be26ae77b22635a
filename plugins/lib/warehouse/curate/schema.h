/* The nine tables' columns under a contract. */
#ifndef LIB_WAREHOUSE_CURATE_SCHEMA_H
#define LIB_WAREHOUSE_CURATE_SCHEMA_H

#include "lib/warehouse/contract/contract.h"

/* Those up to TABLE_LINEAGE have a file for each run; the rest have one for each row. */
typedef enum TableId {
    TABLE_RUN,
    TABLE_SERVING,
    TABLE_TRAINING,
    TABLE_TELEMETRY,
    TABLE_LINEAGE,
    TABLE_SOFTWARE,
    TABLE_HARDWARE,
    TABLE_CLUSTER,
    TABLE_WORKLOAD,
    TABLE_COUNT
} TableId;

/* Release `items` with free(). */
typedef struct Columns {
    PrColumn *items;
    size_t count;
} Columns;

static inline bool table_is_per_run(TableId table)
{
    return table <= TABLE_LINEAGE;
}

static inline TableId dimension_table(DimensionGroup group)
{
    return (TableId)(TABLE_SOFTWARE + group);
}

const char *table_name(TableId table);
/* A per-run table has the run keys, its own columns, then run_date. A shared one has its key
 * first. */
Columns schema_columns(const Contract *contract, TableId table);
/* How many of its own columns, at their end, the first edition lacks. */
size_t schema_later_count(TableId table);
/* Whether the table has this column whatever the contract says. `name` may be NULL. */
bool schema_reserves(TableId table, const char *name);
/* Gives a query's column the label, unit and direction of the table column of that name, if any. */
void schema_describe(PrColumn *column);

#endif
