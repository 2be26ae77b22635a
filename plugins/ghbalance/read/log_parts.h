/* Joins logs that hold overlapping stretches of one job, as rotated and re-downloaded ones do. */
#ifndef GHBALANCE_READ_LOG_PARTS_H
#define GHBALANCE_READ_LOG_PARTS_H

#include "ghbalance/jobs.h"

/* A log goes on from another if its first result stands in that one, line for line, and the two
 * agree until either ends. Such logs become one job, which has each result once. */
void log_parts_join(History *history);

#endif
