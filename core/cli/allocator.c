/* GLib aborts when memory runs out, and fontconfig carries on with other fonts. So the program
 * stands in front of the allocator, and a failure in any library ends the run as one of ours does.
 * The sanitizers bring their own allocator, which must come first. */
#include "base/memory.h"

#include <dlfcn.h>
#include <errno.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define IS_SANITIZED
#endif
#endif

#if !defined(IS_SANITIZED) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
} next;

/* The first call comes before there are threads. An older dlsym allocates, and copes with NULL. */
static bool find_next(void)
{
    static bool is_looking;
    if (next.malloc == NULL && !is_looking) {
        is_looking = true;
        *(void **)&next.calloc = dlsym(RTLD_NEXT, "calloc");
        *(void **)&next.realloc = dlsym(RTLD_NEXT, "realloc");
        *(void **)&next.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
        *(void **)&next.malloc = dlsym(RTLD_NEXT, "malloc");
    }
    return next.malloc != NULL;
}

static void *checked(void *memory, bool is_empty)
{
    if (memory == NULL && !is_empty) {
        mem_exhausted();
    }
    return memory;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved */
void *malloc(size_t size)
{
    return find_next() ? checked(next.malloc(size), size == 0) : NULL;
}

void *calloc(size_t count, size_t size)
{
    return find_next() ? checked(next.calloc(count, size), count == 0 || size == 0) : NULL;
}

void *realloc(void *memory, size_t size)
{
    return find_next() ? checked(next.realloc(memory, size), size == 0) : NULL;
}

int posix_memalign(void **memory, size_t alignment, size_t size)
{
    int status = find_next() ? next.posix_memalign(memory, alignment, size) : ENOMEM;
    if (status == ENOMEM) {
        mem_exhausted();
    }
    return status;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
