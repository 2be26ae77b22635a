/* The iceberg backend: an Iceberg table that follows each curated table.
 *
 *   iceberg/TABLE/data/<digest>-<rows>.parquet
 *   iceberg/TABLE/metadata/vN.metadata.json, vN-*.avro, version-hint.text
 *
 * `rebuild` and `prune` replace curated files, and Iceberg's must never change, so they are copies.
 * Under any other backend these calls do nothing. */
#ifndef LIB_WAREHOUSE_ICEBERG_ICEBERG_H
#define LIB_WAREHOUSE_ICEBERG_ICEBERG_H

#include "lib/warehouse/warehouse.h"

/* Commits a new version of each table that differs from the curated one. Any number of writers may
 * do so at once, and a repeat finishes a killed one. */
bool iceberg_commit(const Warehouse *warehouse);
/* The same, and deletes earlier versions and the files that only they use. */
bool iceberg_expire(const Warehouse *warehouse);
/* Fails unless each table's newest version holds the curated table's bytes. */
bool iceberg_verify(const Warehouse *warehouse);

#endif
