#include "host/library.h"

#include "base/error.h"
#include "base/memory.h"
#include "host/descriptor.h"
#include <perfreport/kit.h>

#include <dlfcn.h>
#include <sys/stat.h>

static bool check_one(const char *path, PrError *error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return error_errno(error, "examine", path);
    }
    return (status.st_mode & S_IWOTH) == 0 ||
           error_set(error,
                     "%s is world-writable, so anyone could put code there; run chmod o-w on it",
                     path);
}

bool library_check_rights(const char *path, PrError *error)
{
    char *target = realpath(path, NULL);
    bool ok = (target != NULL || error_errno(error, "find", path)) && check_one(path, error) &&
              check_one(pr_path_folder(target), error) && check_one(pr_path_folder(path), error);
    free(target);
    return ok;
}

const PrPlugin *library_open(const char *path, const char *name, PrError *error)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
        error_set(error,
                  "%s; build it for this machine with cc -shared -fPIC, link and install the "
                  "libraries that it uses, and call perfreport only through the host table",
                  dlerror());
        return NULL;
    }
    const PrPlugin *descriptor = dlsym(library, "perfreport_plugin");
    if (descriptor == NULL) {
        error_set(error, "it does not export the symbol perfreport_plugin; define 'const PrPlugin "
                         "perfreport_plugin' after including <perfreport/plugin.h>");
        return NULL;
    }
    return descriptor_validate(descriptor, name, error) ? descriptor : NULL;
}
