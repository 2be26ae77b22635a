/* The write-once store of runs. A run is in it from the moment its manifest is. */
#ifndef LIB_WAREHOUSE_RAW_RAW_H
#define LIB_WAREHOUSE_RAW_RAW_H

#include "lib/warehouse/raw/manifest.h"

/* Left by `prune` before it deletes a run's files: a copy of the run's receipt. */
#define EXPIRED_NAME "expired.json"

/* Stores the files of `offered`, and loads the manifest that won, perhaps another writer's. */
bool raw_store(const Warehouse *warehouse, const Manifest *offered, Manifest *stored);
/* Removes what killed or losing writers left in the run's folder. */
bool raw_tidy(const Warehouse *warehouse, const Manifest *stored);
bool raw_ingested_at(const Warehouse *warehouse, const char *run_id, PrTime *time);

/* Gives each file a `local` path, after checking its digest. Earlier copies are dropped. */
bool raw_fetch(const Warehouse *warehouse, Manifest *manifest);
/* Fails, naming the file, unless the one in the store has the digest in the manifest. */
bool raw_check_file(const Warehouse *warehouse, const Manifest *manifest, size_t index);
/* Adds the name of each folder in the raw store, in order, whether it has a manifest or not. */
bool raw_list_runs(const Warehouse *warehouse, Names *ids);

#endif
