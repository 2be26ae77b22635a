/* Using a plugin through a child process, so that nothing it does can harm the run. This guards
 * against faults, not malice: the child has the user's rights. */
#ifndef HOST_ISOLATION_REMOTE_H
#define HOST_ISOLATION_REMOTE_H

#include "host/source.h"

/* A copy of the descriptor without its functions, from `arena`. NULL on failure. */
const PrPlugin *remote_describe(const Catalog *catalog, const char *name, PrArena *arena,
                                PrError *error);

/* Sets a claim for each file, until the plugin fails. */
bool remote_probe(const Plugin *plugin, const PrFile *files, size_t count, PrClaim *claims,
                  PrError *error);

/* Like source_read, inside `depth` read_with calls. */
bool remote_read(const SourceSetup *setup, size_t depth, SourceRecord *record, PrError *error);

#endif
