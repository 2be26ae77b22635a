#include "lib/duckdb/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char LIBRARY_NAME[] = "libduckdb.so";

typedef struct Call {
    const char *symbol;
    size_t offset;
} Call;

#define DUCKDB_CALL(result, name, ...) {"duckdb_" #name, offsetof(DuckLibrary, name)},

static const Call CALLS[] = {DUCKDB_CALLS(DUCKDB_CALL)};

static char *path_named_by_user(void)
{
    const char *named = getenv("PERFREPORT_DUCKDB");
    if (named == NULL || named[0] == '\0') {
        return NULL;
    }
    struct stat status;
    if (stat(named, &status) == 0 && S_ISDIR(status.st_mode)) {
        return pr_format("%s/%s", named, LIBRARY_NAME);
    }
    return pr_copy(pr_text_of(named));
}

static char *path_beside_plugin(void)
{
    Dl_info plugin;
    const char *slash = dladdr(CALLS, &plugin) != 0 ? strrchr(plugin.dli_fname, '/') : NULL;
    if (slash == NULL) {
        return NULL;
    }
    char *path = pr_format("%.*s/duckdb/%s", (int)(slash - plugin.dli_fname), plugin.dli_fname,
                           LIBRARY_NAME);
    if (access(path, F_OK) != 0) {
        free(path);
        return NULL;
    }
    return path;
}

static void *open_library(PrError *error)
{
    char *path = path_named_by_user();
    if (path == NULL) {
        path = path_beside_plugin();
    }
    void *handle = dlopen(path != NULL ? path : LIBRARY_NAME, RTLD_LAZY | RTLD_LOCAL);
    if (handle == NULL) {
        pr_fail(error,
                "Parquet and SQL need the DuckDB library (%s); run 'make duckdb' in "
                "perfreport's source folder, or set PERFREPORT_DUCKDB to the folder "
                "that holds your %s",
                dlerror(), LIBRARY_NAME);
    }
    free(path);
    return handle;
}

bool duck_library_load(DuckLibrary *library, PrError *error)
{
    void *handle = open_library(error);
    if (handle == NULL) {
        return false;
    }
    for (size_t i = 0; i < PR_COUNT(CALLS); i++) {
        void *address = dlsym(handle, CALLS[i].symbol);
        if (address == NULL) {
            return pr_fail(error,
                           "this DuckDB library lacks %s; run 'make duckdb' for a "
                           "version that works",
                           CALLS[i].symbol);
        }
        memcpy((char *)library + CALLS[i].offset, &address, sizeof address);
    }
    return true;
}
