/* The three files of one version of an Iceberg table, in format version 2: the manifest, the
 * manifest list and the table's metadata. Each version stands alone, with a single snapshot. */
#ifndef LIB_WAREHOUSE_ICEBERG_SNAPSHOT_H
#define LIB_WAREHOUSE_ICEBERG_SNAPSHOT_H

#include "lib/warehouse/warehouse.h"

typedef struct DataFile {
    const char *key;
    const char *original; /* the key of the curated file that it copies */
    int64_t rows;
    int64_t size;
} DataFile;

typedef struct Snapshot {
    const Warehouse *warehouse;
    TableId table;
    int64_t version; /* from 1; also its sequence number */
    DataFile *files;
    size_t file_count;
} Snapshot;

/* "iceberg/TABLE/" and `name`. */
const char *iceberg_key(const Warehouse *warehouse, TableId table, const char *name);
/* The N of a file metadata/vN.* or metadata/vN-*; 0 for any other. */
int64_t snapshot_version_of(const char *key);

/* Whether the stored version of this number has exactly these files and columns. */
bool snapshot_is_stored(const Snapshot *snapshot, bool *is_stored);
/* The metadata comes last, and only if no other writer has taken the version. */
bool snapshot_store(const Snapshot *snapshot);

#endif
