/* What sacct and `kubectl get events -o json` print, as records of scheduler events. */
#ifndef LIB_WAREHOUSE_CURATE_SCHEDULERS_H
#define LIB_WAREHOUSE_CURATE_SCHEDULERS_H

#include "lib/warehouse/curate/records.h"

/* Each fails only if `file->take` does. A file that cannot be read gets a warning. */
bool sacct_read(Context *context, const RecordFile *file, const char *zone);
bool kubernetes_events_read(Context *context, const RecordFile *file);
/* By the start of its content. */
bool is_kubernetes_events(const char *path);

#endif
