/* Shared libraries that are loaded only by the runs that use them. */
#ifndef INPUT_LAZY_LIBRARY_H
#define INPUT_LAZY_LIBRARY_H

#include <perfreport/types.h>

typedef struct LazySymbol {
    const char *name; /* NULL ends the list */
    void *pointer;    /* the address of the function pointer to fill */
} LazySymbol;

/* Loads, for good, the library `file`, which must have every symbol. `package` is what
 * the error tells the user to install. */
bool lazy_library_load(const char *file, const LazySymbol *symbols, const char *package,
                       PrError *error);

#endif
