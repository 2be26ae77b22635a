#include "host/catalog.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/path.h"
#include "host/executable/executable.h"
#include "host/isolation/remote.h"
#include "host/library.h"
#include "input/folder.h"
#include "text/log.h"
#include <perfreport/kit.h>

#include <sys/stat.h>
#include <unistd.h>

struct Catalog {
    Plugin *plugins;
    size_t count;
    const char **folders;
    size_t folder_count;
    PrArena arena; /* also for the descriptors that children send */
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

static bool is_same_file(const char *path, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool is_library(const char *path)
{
    return pr_text_ends(pr_text_of(path), ".so");
}

const char *catalog_name_of(const char *path)
{
    return is_library(path) ? pr_path_stem(path) : executable_name(path);
}

static void add_file(Catalog *catalog, const char *name, const char *path, bool is_in_own_folder)
{
    bool is_bundled = is_in_own_folder && is_library(path);
    Plugin *earlier = find(catalog, name);
    if (earlier == NULL) {
        catalog->plugins = mem_append(catalog->plugins, catalog->count, sizeof(Plugin));
        catalog->plugins[catalog->count++] =
            (Plugin){name, path, .catalog = catalog, .is_bundled = is_bundled};
    } else if (is_same_file(earlier->path, path)) {
        earlier->is_bundled = earlier->is_bundled || is_bundled;
    } else if (earlier->hidden_path == NULL && (is_library(path) || access(path, X_OK) == 0)) {
        /* Otherwise it is the like of NAME.plugin.go, from which NAME.plugin was compiled. */
        earlier->hidden_path = path;
    }
}

static bool add_folder(Catalog *catalog, const char *folder, bool is_bundled, PrError *error)
{
    PrEntry *entries = NULL;
    size_t count = 0;
    if (!folder_list(folder, &entries, &count, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = entries[i].is_folder ? NULL : catalog_name_of(entries[i].name);
        if (name != NULL) {
            add_file(catalog, name, path_resolve(folder, entries[i].name), is_bundled);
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
    for (size_t i = 0; path_of_program() != NULL && i < PR_COUNT(places); i++) {
        PrError ignored;
        if (add_folder(catalog, path_resolve(pr_path_folder(path_of_program()), places[i]), true,
                       &ignored)) {
            break;
        }
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const Plugin *)a)->name, ((const Plugin *)b)->name);
}

Catalog *catalog_create(const char *const *folders, size_t folder_count, PrError *error)
{
    Catalog *catalog = mem_allocate(1, sizeof *catalog);
    catalog->folders = arena_allocate(&catalog->arena, folder_count, sizeof(char *));
    catalog->folder_count = folder_count;
    for (size_t i = 0; i < folder_count; i++) {
        catalog->folders[i] = intern_path(pr_text_of(folders[i][0] != '\0' ? folders[i] : "."));
        if (!add_folder(catalog, catalog->folders[i], false, error)) {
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
    for (size_t i = 0; catalog != NULL && i < catalog->count; i++) {
        if (catalog->plugins[i].description != NULL) {
            description_release(catalog->plugins[i].description);
        }
    }
    if (catalog != NULL) {
        arena_release(&catalog->arena);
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

const char *const *catalog_folders(const Catalog *catalog, size_t *count)
{
    *count = catalog->folder_count;
    return catalog->folders;
}

static const PrPlugin *open_plugin(Catalog *catalog, Plugin *plugin, PrError *error)
{
    if (!library_check_rights(plugin->path, error)) {
        return NULL;
    }
    if (!is_library(plugin->path)) {
        plugin->description = executable_load(plugin->path, &catalog->arena, error);
        return plugin->description != NULL ? &plugin->description->descriptor : NULL;
    }
    return plugin->is_here ? library_open(plugin->path, plugin->name, error)
                           : remote_describe(catalog, plugin->name, &catalog->arena, error);
}

/* Returns whether it tried. */
static bool load(Catalog *catalog, Plugin *plugin, bool is_wanted_here)
{
    bool is_first = plugin->descriptor == NULL && plugin->fault == NULL;
    if (!is_first && (plugin->is_here || !is_wanted_here || plugin->fault != NULL)) {
        return false;
    }
    if (is_first && plugin->hidden_path != NULL) {
        log_line(LOG_WARNING,
                 "two plugins are called %s: %s is used, and hides %s; rename or remove one",
                 plugin->name, plugin->path, plugin->hidden_path);
    }
    PrError error;
    plugin->is_here = is_wanted_here || plugin->is_bundled || !is_library(plugin->path);
    plugin->descriptor = open_plugin(catalog, plugin, &error);
    if (plugin->descriptor != NULL) {
        log_line(LOG_DEBUG, "loaded %s", plugin->path);
        return true;
    }
    plugin->fault =
        error.kind == PR_ERROR_NOT_LOADED
            ? intern_string(error.message)
            : intern_format("cannot load the plugin %s: %s", plugin->path, error.message);
    return true;
}

static const Plugin *load_by_name(Catalog *catalog, const char *name, bool is_wanted_here,
                                  PrError *error)
{
    Plugin *plugin = find(catalog, name);
    if (plugin == NULL) {
        Suggestion suggestion = {.typed = name};
        catalog_offer_names(catalog, &suggestion);
        error_set(error, "unknown plugin '%s'%s", name,
                  suggestion.nearest == NULL && catalog->folder_count > 0
                      ? intern_format("; no plugin folder has %s.so or a program called %s.plugin "
                                      "or, for example, %s.plugin.py",
                                      name, name, name)
                      : suggest_hint(&suggestion));
        return NULL;
    }
    load(catalog, plugin, is_wanted_here);
    if (plugin->fault != NULL) {
        error_set(error, "%s", plugin->fault);
        return NULL;
    }
    return plugin;
}

const Plugin *catalog_load(Catalog *catalog, const char *name, PrError *error)
{
    return load_by_name(catalog, name, false, error);
}

const Plugin *catalog_load_here(Catalog *catalog, const char *name, PrError *error)
{
    return load_by_name(catalog, name, true, error);
}

const Plugin *catalog_load_all(Catalog *catalog, size_t *count)
{
    for (size_t i = 0; i < catalog->count; i++) {
        if (load(catalog, &catalog->plugins[i], false) && catalog->plugins[i].fault != NULL) {
            log_line(LOG_WARNING, "%s", catalog->plugins[i].fault);
        }
    }
    *count = catalog->count;
    return catalog->plugins;
}
