/* Which of the contract's telemetry sources a run has. */
#ifndef LIB_WAREHOUSE_CURATE_TELEMETRY_SOURCES_H
#define LIB_WAREHOUSE_CURATE_TELEMETRY_SOURCES_H

#include "lib/warehouse/curate/staging.h"

/* Sets `missing_telemetry`, once all slices are staged. */
bool telemetry_sources_check(Staging *staging);

#endif
