/* The `mappings` of a run's metadata, which say how to read request, step and event files that
 * have other names and columns, and logs. */
#ifndef LIB_WAREHOUSE_CURATE_MAPPING_H
#define LIB_WAREHOUSE_CURATE_MAPPING_H

#include "lib/warehouse/curate/records.h"
#include "lib/warehouse/curate/staging.h"

/* Checks the form of every mapping, and returns the first through *first, which may become NULL. */
bool mappings_check(const Staging *staging, const Node **first);
bool mapping_covers(const Node *mapping, const char *kind, const char *path);
/* Reads `file` as records_read does, and hands on its records under the mapped names. */
bool mapping_read(const Staging *staging, const Node *mapping, const RecordFile *file);

#endif
