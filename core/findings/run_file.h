/* A run as a file: an entry of the history, or a JSON report of any version.
 *
 * An entry is two lines of JSON. The first has what the index page and the trends need, so that
 * hundreds of entries are read quickly. The second has the findings. */
#ifndef FINDINGS_RUN_FILE_H
#define FINDINGS_RUN_FILE_H

#include "document/past_run.h"

typedef enum RunFileOutcome {
    RUN_FILE_READ,
    RUN_FILE_FOREIGN, /* it is JSON, but not perfreport's */
    RUN_FILE_NEWER,   /* a later release wrote it */
    RUN_FILE_DAMAGED
} RunFileOutcome;

/* The names of entries sort as their times do. */
const char *run_file_entry_path(const char *folder, PrTime time);
bool run_file_is_entry(const char *path);

/* Each fills `error` unless the file was read. */
RunFileOutcome run_file_read(const char *path, PrArena *arena, PastRun *run, PrError *error);
/* An entry, without its findings. */
RunFileOutcome run_file_read_head(const char *path, PrArena *arena, PastRun *run, PrError *error);

/* Creates or replaces the entry at run->path, atomically. */
bool run_file_write(const PastRun *run, PrError *error);

#endif
