/* Allocation that cannot fail: without memory the process ends with a message and status 1,
 * leaving no temporary file. Everything here but arena memory is released with free(). */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <perfreport/basics.h>
#include <stdlib.h>

/* The contracts of these five are those of PrMemoryApi. */
void *mem_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *mem_append(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
void *mem_reserve(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
char *mem_copy(PrText text) __attribute__((returns_nonnull));
char *mem_format(const char *format, ...) PR_PRINTF(1, 2) __attribute__((returns_nonnull));

/* Like realloc: new bytes are not zeroed. */
void *mem_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Tunes the calling thread's heap for a short process, a fifth of whose time would otherwise go to
 * page faults. */
void mem_tune_heap(void);

/* For when a library reports that it could not allocate. */
_Noreturn void mem_exhausted(void);

/* `count` zeroed items. */
void *arena_allocate(PrArena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
/* Like mem_append. */
void *arena_append(PrArena *arena, void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));
char *arena_copy(PrArena *arena, PrText text) __attribute__((returns_nonnull));
void arena_release(PrArena *arena);

#endif
