/* The files of a run that other plugins read. */
#ifndef LIB_WAREHOUSE_CURATE_DELEGATED_H
#define LIB_WAREHOUSE_CURATE_DELEGATED_H

#include "lib/warehouse/curate/staging.h"

/* Adds slices. A file that its plugin refuses gets a warning. */
bool delegated_read(Staging *staging);

#endif
