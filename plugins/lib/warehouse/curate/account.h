/* What an ingest made of each file, for people. */
#ifndef LIB_WAREHOUSE_CURATE_ACCOUNT_H
#define LIB_WAREHOUSE_CURATE_ACCOUNT_H

#include "lib/warehouse/curate/staging.h"

/* Lines that each follow a line end: the files that gave rows, those that looked like metrics and
 * gave none, and the telemetry that is missing. The latter files are also noted on the source. */
const char *account_of(const Staging *staging);

#endif
