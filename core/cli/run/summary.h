/* The few lines on standard error that end a run. */
#ifndef CLI_RUN_SUMMARY_H
#define CLI_RUN_SUMMARY_H

#include "document/document.h"

/* What was read and skipped, or why the source failed. */
void summary_of_source(const SourceHealth *source, const PrZone *zone);
/* Only what was skipped or is doubtful. */
void summary_of_remarks(const SourceHealth *source);
void summary_of_findings(const Document *document);
/* `paths` are sorted. */
void summary_of_files(const char *const *paths, size_t count);
/* Prints `line` on standard output, with `path` in place of {path}. `line` may be NULL. */
void summary_announce(const char *line, const char *path);

#endif
