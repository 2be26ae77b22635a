/* Finding and loading plugins. A plugin is loaded when first needed, and stays loaded. */
#ifndef HOST_CATALOG_H
#define HOST_CATALOG_H

#include "text/suggest.h"

#include <perfreport/plugin.h>

typedef struct Catalog Catalog;

typedef struct Plugin {
    const char *name;
    const char *path;
    const char *hidden_path; /* of another plugin of this name, later in the search; or NULL */
    const Catalog *catalog;
    bool is_bundled;                 /* a shared object from the folder beside the program */
    bool is_here;                    /* its descriptor has functions that this process can call */
    const PrPlugin *descriptor;      /* NULL until loaded */
    struct Description *description; /* of an executable, once it is loaded; else NULL */
    const char *fault;               /* why it cannot be loaded, once that is known */
} Plugin;

/* The name of the plugin that this file would be, going by what it is called; or NULL. */
const char *catalog_name_of(const char *path);

/* Searches `folders`, then PERFREPORT_PLUGIN_PATH, then beside the program. NULL on failure. */
Catalog *catalog_create(const char *const *folders, size_t folder_count, PrError *error);
/* Accepts NULL. */
void catalog_destroy(Catalog *catalog);

bool catalog_has(const Catalog *catalog, const char *name);
void catalog_offer_names(const Catalog *catalog, Suggestion *suggestion);
/* Those given to catalog_create. */
const char *const *catalog_folders(const Catalog *catalog, size_t *count);

/* A shared object that is not bundled is loaded by a child process, which sends its descriptor.
 * NULL if there is none of that name or it cannot be loaded. */
const Plugin *catalog_load(Catalog *catalog, const char *name, PrError *error);
/* The same, but into this process wherever the plugin comes from. */
const Plugin *catalog_load_here(Catalog *catalog, const char *name, PrError *error);
/* Every plugin, by name. Those with a `fault` have no descriptor, and have been warned about. */
const Plugin *catalog_load_all(Catalog *catalog, size_t *count);

#endif
