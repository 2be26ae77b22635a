#include "host/catalog.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/path.h"
#include "host/descriptor.h"
#include "input/folder.h"

#include <dlfcn.h>

struct Catalog {
    Plugin *plugins;
    size_t count;
};

static Plugin *find(const Catalog *catalog, const char *name)
{
    for (size_t i = 0; i < catalog->count; i++) {
        if (strcmp(catalog->plugins[i].name, name) == 0) {
            return &catalog->plugins[i];
        }
    }
    return NULL;
}

static bool add_folder(Catalog *catalog, const char *folder, bool is_bundled, PrError *error)
{
    PrEntry *entries = NULL;
    size_t count = 0;
    if (!folder_list(folder, &entries, &count, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = path_stem(entries[i].name);
        if (pr_text_ends(pr_text_of(entries[i].name), ".so") && find(catalog, name) == NULL) {
            catalog->plugins = mem_append(catalog->plugins, catalog->count, sizeof(Plugin));
            catalog->plugins[catalog->count++] = (Plugin){
                name, .path = path_resolve(folder, entries[i].name), .is_bundled = is_bundled};
        }
    }
    free(entries);
    return true;
}

/* As with PATH, a folder that is not there is passed over. An empty entry is never ".". */
static void add_environment_folders(Catalog *catalog)
{
    PrText rest = pr_text_of(getenv("PERFREPORT_PLUGIN_PATH"));
    while (rest.size > 0) {
        PrText folder = pr_text_cut(&rest, ':');
        PrError error;
        if (folder.size > 0 && !add_folder(catalog, intern_path(folder), false, &error)) {
            log_line(LOG_DEBUG, "%s", error.message);
        }
    }
}

/* An installation has lib/perfreport beside bin; the build tree has plugins beside the program. */
static void add_bundled_folder(Catalog *catalog)
{
    static const char *const places[] = {"../lib/perfreport/plugins", "plugins"};
    char *program = realpath("/proc/self/exe", NULL);
    for (size_t i = 0; program != NULL && i < PR_COUNT(places); i++) {
        PrError ignored;
        if (add_folder(catalog, path_resolve(path_folder(program), places[i]), true, &ignored)) {
            break;
        }
    }
    free(program);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const Plugin *)a)->name, ((const Plugin *)b)->name);
}

Catalog *catalog_create(const char *const *folders, size_t folder_count, PrError *error)
{
    Catalog *catalog = mem_allocate(1, sizeof *catalog);
    for (size_t i = 0; i < folder_count; i++) {
        if (!add_folder(catalog, folders[i], false, error)) {
            catalog_destroy(catalog);
            return NULL;
        }
    }
    add_environment_folders(catalog);
    add_bundled_folder(catalog);
    if (catalog->count > 0) {
        qsort(catalog->plugins, catalog->count, sizeof(Plugin), compare_names);
    }
    return catalog;
}

void catalog_destroy(Catalog *catalog)
{
    if (catalog != NULL) {
        free(catalog->plugins);
        free(catalog);
    }
}

bool catalog_has(const Catalog *catalog, const char *name)
{
    return find(catalog, name) != NULL;
}

void catalog_offer_names(const Catalog *catalog, Suggestion *suggestion)
{
    for (size_t i = 0; i < catalog->count; i++) {
        suggest_offer(suggestion, catalog->plugins[i].name);
    }
}

static const PrPlugin *open_library(const Plugin *plugin, PrError *error)
{
    void *library = dlopen(plugin->path, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
        error_set(error, "%s", dlerror());
        return NULL;
    }
    const PrPlugin *descriptor = dlsym(library, "perfreport_plugin");
    if (descriptor == NULL) {
        error_set(error, "it does not export perfreport_plugin");
        return NULL;
    }
    return descriptor_validate(descriptor, plugin->name, error) ? descriptor : NULL;
}

/* Returns whether this was the first try. */
static bool load(Plugin *plugin)
{
    if (plugin->descriptor != NULL || plugin->fault != NULL) {
        return false;
    }
    PrError error;
    plugin->descriptor = open_library(plugin, &error);
    if (plugin->descriptor == NULL) {
        plugin->fault = intern_format("cannot load the plugin %s: %s", plugin->path, error.message);
    } else {
        log_line(LOG_DEBUG, "loaded %s", plugin->path);
    }
    return true;
}

const Plugin *catalog_load(Catalog *catalog, const char *name, PrError *error)
{
    Plugin *plugin = find(catalog, name);
    if (plugin == NULL) {
        Suggestion suggestion = {.typed = name};
        catalog_offer_names(catalog, &suggestion);
        error_set(error, "unknown plugin '%s'%s", name, suggest_hint(&suggestion));
        return NULL;
    }
    load(plugin);
    if (plugin->fault != NULL) {
        error_set(error, "%s", plugin->fault);
        return NULL;
    }
    return plugin;
}

const Plugin *catalog_load_all(Catalog *catalog, size_t *count)
{
    for (size_t i = 0; i < catalog->count; i++) {
        if (load(&catalog->plugins[i]) && catalog->plugins[i].fault != NULL) {
            log_line(LOG_WARNING, "%s", catalog->plugins[i].fault);
        }
    }
    *count = catalog->count;
    return catalog->plugins;
}
