#include "input/lazy_library.h"

#include "base/error.h"

#include <dlfcn.h>

bool lazy_library_load(const char *file, const LazySymbol *symbols, const char *package,
                       PrError *error)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    bool ok = library != NULL;
    for (const LazySymbol *symbol = symbols; ok && symbol->name != NULL; symbol++) {
        void *address = dlsym(library, symbol->name);
        memcpy(symbol->pointer, &address, sizeof address);
        ok = address != NULL;
    }
    return ok || error_set(error, "cannot load %s; install %s", dlerror(), package);
}
