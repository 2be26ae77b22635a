#include "input/libarchive.h"

#include "base/memory.h"
#include "input/lazy_library.h"

#include <pthread.h>

#define SYMBOL(name) {"archive_" #name, &libarchive.name},

Libarchive libarchive;

static bool is_loaded;
static PrError load_error;

static void load(void)
{
    const LazySymbol symbols[] = {LIBARCHIVE_FUNCTIONS(SYMBOL){NULL, NULL}};
    is_loaded =
        lazy_library_load("libarchive.so.13", symbols, "libarchive (libarchive13)", &load_error);
}

struct archive *libarchive_reader(PrError *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!is_loaded) {
        *error = load_error;
        return NULL;
    }
    struct archive *reader = libarchive.read_new();
    if (reader == NULL) {
        mem_exhausted();
    }
    return reader;
}

const char *libarchive_cause(struct archive *reader)
{
    const char *cause = libarchive.error_string(reader);
    return cause != NULL ? cause : "no reason is given";
}
