/* Finding and loading plugins. A plugin is loaded when first needed, and stays loaded. */
#ifndef HOST_CATALOG_H
#define HOST_CATALOG_H

#include "base/suggest.h"

#include <perfreport/plugin.h>

typedef struct Plugin {
    const char *name;
    const char *path;
    bool is_bundled;            /* from the folder beside the program */
    const PrPlugin *descriptor; /* NULL until loaded */
    const char *fault;          /* why it cannot be loaded, once that is known */
} Plugin;

typedef struct Catalog Catalog;

/* Searches `folders`, then PERFREPORT_PLUGIN_PATH, then beside the program. NULL on failure. */
Catalog *catalog_create(const char *const *folders, size_t folder_count, PrError *error);
/* Accepts NULL. */
void catalog_destroy(Catalog *catalog);

bool catalog_has(const Catalog *catalog, const char *name);
void catalog_offer_names(const Catalog *catalog, Suggestion *suggestion);
/* NULL if there is none of that name or it cannot be loaded. */
const Plugin *catalog_load(Catalog *catalog, const char *name, PrError *error);
/* Every plugin, by name. Those with a `fault` have no descriptor, and have been warned about. */
const Plugin *catalog_load_all(Catalog *catalog, size_t *count);

#endif
