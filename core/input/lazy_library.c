#include "input/lazy_library.h"

#include "base/error.h"

#include <dlfcn.h>

static bool find_symbols(void *library, const LazySymbol *symbols)
{
    for (const LazySymbol *symbol = symbols; symbol->name != NULL; symbol++) {
        void *address = dlsym(library, symbol->name);
        if (address == NULL) {
            return false;
        }
        memcpy(symbol->pointer, &address, sizeof address);
    }
    return true;
}

bool lazy_library_load(const char *const *files, const LazySymbol *symbols, const char *package,
                       PrError *error)
{
    for (const char *const *file = files; *file != NULL; file++) {
        void *library = dlopen(*file, RTLD_LAZY | RTLD_LOCAL);
        if (library != NULL && find_symbols(library, symbols)) {
            return true;
        }
        if (file == files) {
            error_set(error, "cannot load %s; install %s", dlerror(), package);
        }
    }
    return false;
}
