/* The per-request, per-step and scheduler-event files. */
#ifndef LIB_WAREHOUSE_CURATE_EVENTS_H
#define LIB_WAREHOUSE_CURATE_EVENTS_H

#include "lib/warehouse/curate/staging.h"

/* Fills the tables `requests`, `steps` and `scheduler_events`, and adds the first slices. */
bool events_read(Staging *staging);
/* Needs the table `run`. */
bool events_add_waits(Staging *staging);

#endif
