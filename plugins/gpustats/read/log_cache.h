/* Remembering the outline of each log from run to run, so that a report need not read those that
 * lie far from its period. The report is the same with the cache and without it, so no trouble
 * with the cache is an error. */
#ifndef GPUSTATS_READ_LOG_CACHE_H
#define GPUSTATS_READ_LOG_CACHE_H

#include "logs.h"

typedef struct LogCache LogCache;

/* NULL if this run has no use for a cache. The other calls accept that. */
LogCache *log_cache_open(const Options *options);
/* Sets the log's stamp. If the file is unchanged and does not matter to the report, fills the log
 * and sets `is_passed_over`. Any thread may call. */
void log_cache_recall(const LogCache *cache, Log *log, PrArena *arena);
/* After the logs have been read. */
void log_cache_save(const LogCache *cache, const Logs *logs);
void log_cache_close(LogCache *cache);

#endif
