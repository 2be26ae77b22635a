/* The record of what a run has in the curated tables.  */
#ifndef LIB_WAREHOUSE_CURATE_RECEIPT_H
#define LIB_WAREHOUSE_CURATE_RECEIPT_H

#include "lib/warehouse/warehouse.h"

/* Raised whenever the same raw files come to give other rows. */
enum { TABLES_EDITION = 2 };

typedef enum Tier {
    TIER_WARM,   /* rows and raw files */
    TIER_COLD,   /* raw files, and only a lineage row */
    TIER_EXPIRED /* only the manifest and a lineage row */
} Tier;

typedef struct Receipt {
    bool exists;
    RunName run;
    PrTime finished_at;
    Tier tier;
    int64_t edition; /* of the rules that made its rows */
    Names key_names; /* the run keys that have a value */
    Names key_values;
    Names files; /* keys in the store; none until the work on the run is finished */
    Names hexes;
} Receipt;

const char *tier_name(Tier tier);
const char *receipt_key(const Warehouse *warehouse, const char *run_id);
/* A missing one is no failure. Release it either way. */
bool receipt_load(const Warehouse *warehouse, const char *key, const char *run_id,
                  Receipt *receipt);
bool receipt_save(const Warehouse *warehouse, const char *key, const Receipt *receipt);
void receipt_forget_files(Receipt *receipt);
void receipt_release(Receipt *receipt);

#endif
