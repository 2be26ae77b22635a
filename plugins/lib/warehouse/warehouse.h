/* An open warehouse, and where things lie in it:
 *
 *   warehouse.json, contract.yaml
 *   RAW/RUN/manifest.json, ingested_at, expired.json
 *   RAW/RUN/<start of the manifest's digest>/PATH
 *   curated/TABLE/run_date=DATE/run-RUN-<manifest's digest>.parquet
 *   curated/TABLE/<key>.parquet
 *   curated/receipts/RUN.json
 *   iceberg/TABLE/
 *   queries/<digest>.json
 *   published/<digest of a query>-<digest of its runs>.json
 *   holds/RUN
 *   hot/NAME.prom */
#ifndef LIB_WAREHOUSE_WAREHOUSE_H
#define LIB_WAREHOUSE_WAREHOUSE_H

#include "lib/warehouse/curate/schema.h"
#include "lib/warehouse/store/store.h"

#define LAYOUT_KEY "warehouse.json"
#define CONTRACT_KEY "contract.yaml"
#define RECEIPTS_FOLDER "curated/receipts/"
#define QUERIES_FOLDER "queries/"
#define PUBLISHED_FOLDER "published/"
#define HOLDS_FOLDER "holds/"
#define HOT_FOLDER "hot/"

typedef enum OpenMode {
    OPEN_EXISTING,
    OPEN_OR_PREPARE, /* a missing warehouse is left for warehouse_create */
    OPEN_TO_ADOPT /* the same, and the `contract` option may differ in shape from the stored one */
} OpenMode;

typedef struct Warehouse {
    Context *context;
    Store *store;
    Contract contract;
    Columns tables[TABLE_COUNT];
    bool exists;
} Warehouse;

/* What the name of a per-run table file says. */
typedef struct RunName {
    const char *id;
    const char *digest; /* of its manifest */
} RunName;

/* Reads the `contract` option and, if `root` is NULL, the `root` option. Close it either way. */
bool warehouse_open(Context *context, const char *root, OpenMode mode, Warehouse *warehouse);
/* Does nothing if it exists. */
bool warehouse_create(Warehouse *warehouse);
void warehouse_close(Warehouse *warehouse);

bool is_run_id(const char *id);
bool run_id_check(Context *context, const char *id);
/* RAW/RUN/`name`. */
const char *raw_key(const Warehouse *warehouse, const char *run_id, const char *name);
/* Ends in a slash. */
const char *table_folder(const Warehouse *warehouse, TableId table);
const char *run_date(Context *context, PrTime finished_at);
const char *run_file_key(const Warehouse *warehouse, TableId table, RunName run,
                         PrTime finished_at);
/* False for any other key. */
bool run_file_parse(Context *context, const char *key, RunName *run);

#endif
