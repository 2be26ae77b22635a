/* Taking a run into the warehouse. */
#ifndef LIB_WAREHOUSE_INGEST_H
#define LIB_WAREHOUSE_INGEST_H

#include "lib/warehouse/warehouse.h"

/* Creates the warehouse if need be. Returns an account of what was done, or NULL. The caller
 * then commits the Iceberg tables. */
const char *ingest_run(Warehouse *warehouse, const char *id, const char *folder);
/* Ingests the folder `pattern`, or each folder that it matches, under the folder's name. */
bool ingest_matching(Warehouse *warehouse, const char *pattern);

#endif
