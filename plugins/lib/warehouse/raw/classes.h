/* What a file's path says about it. Content plays no part, so a run's manifest is the same
 * whichever plugins are installed. */
#ifndef LIB_WAREHOUSE_RAW_CLASSES_H
#define LIB_WAREHOUSE_RAW_CLASSES_H

#include "lib/warehouse/context.h"

/* One of the contract's six classes, or "other". */
const char *artifact_class(Context *context, const char *path);
/* The last part of `path` in lower case, without ".gz" or ".zst". */
const char *plain_name(Context *context, const char *path);

#endif
