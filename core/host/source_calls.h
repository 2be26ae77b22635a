/* host->source. The contracts are those of PrSourceApi. */
#ifndef HOST_SOURCE_CALLS_H
#define HOST_SOURCE_CALLS_H

#include <perfreport/plugin.h>

extern const PrSourceApi source_api;

/* In source_files.c. */
bool source_list_files(PrSource *source, PrFileChoice choice, const PrFile **files, size_t *count,
                       PrError *error);

/* In delegate.c. */
bool source_read_with(PrSource *source, const char *plugin, const char *path,
                      const char *const *options, const PrReceiver *receiver, PrError *error);
const char *source_claimant(PrSource *source, const char *path);

#endif
