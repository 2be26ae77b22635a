/* Finding out which plugins read some paths. */
#ifndef PLAN_DETECT_H
#define PLAN_DETECT_H

#include "config/config.h"
#include "host/catalog.h"

/* Adds a [source] for each plugin that claims files under `paths`. A path that cannot be used gets
 * a [source] without a plugin, so that it fails with its reason like any other. */
void detect_sources(Catalog *catalog, const char *const *paths, size_t count, const char *encoding,
                    Config *config);

/* The one plugin for these paths. NULL if there is none, or no clear choice. */
const Plugin *detect_plugin(Catalog *catalog, const char *const *paths, size_t count,
                            const char *encoding, PrError *error);

/* The encoding for those two: that of --encoding, else `configured`, else UTF-8. */
const char *detect_encoding(const ConfigSection *flags, const char *configured);

#endif
