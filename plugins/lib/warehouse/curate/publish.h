/* From staged rows to Parquet files in the store. */
#ifndef LIB_WAREHOUSE_CURATE_PUBLISH_H
#define LIB_WAREHOUSE_CURATE_PUBLISH_H

#include "lib/warehouse/curate/receipt.h"
#include "lib/warehouse/curate/staging.h"

/* Writes the run's files, benchmark_run_fact's last: readers see a run from that moment. The
 * receipt, which must be all zeros, is saved without its files just before, and whole after.
 *
 * A shared dimension's file that exists is kept, unless `rewritten` is not NULL and lacks its key,
 * which is then added. `warehouse` may be another than the staging's, which has the raw files. */
bool publish_run(const Warehouse *warehouse, Staging *staging, const Manifest *manifest,
                 PrDict *rewritten, Receipt *receipt);
/* Writes only the lineage row, for the receipt's tier, and makes that the receipt's one file. */
bool publish_lineage(const Warehouse *warehouse, const Manifest *manifest, Receipt *receipt);

#endif
