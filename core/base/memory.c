#include "base/memory.h"

#include "base/atomic_file.h"
#include "base/buffer.h"

#include <malloc.h>
#include <stdalign.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 4, ARENA_FIRST_BLOCK = 1024, ARENA_LARGEST_BLOCK = 256 * 1024 };

typedef struct PrArenaBlock {
    struct PrArenaBlock *older;
    size_t size;
    size_t used;
    alignas(max_align_t) char bytes[];
} ArenaBlock;

void mem_exhausted(void)
{
    static const char message[] = "perfreport: out of memory\n";
    atomic_file_abandon_all();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILURE);
}

void mem_tune_heap(void)
{
    /* What glibc's own thresholds would rise to in the end. */
    enum { LARGEST_KEPT = 32 << 20, HUGE_PAGE = 2 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_KEPT);
    /* The heap keeps this stretch, and fills it by huge pages where the system allows. */
    char *stretch = malloc(LARGEST_KEPT - HUGE_PAGE);
    if (stretch != NULL) {
        char *first_page = stretch + -(uintptr_t)stretch % HUGE_PAGE;
        madvise(first_page, LARGEST_KEPT - 2 * HUGE_PAGE, MADV_HUGEPAGE);
    }
    free(stretch);
}

/* Never 0, so that a successful allocation is never NULL. */
static size_t total_size(size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX / 2) {
        mem_exhausted();
    }
    return total > 0 ? total : 1;
}

void *mem_allocate(size_t count, size_t size)
{
    void *items = calloc(1, total_size(count, size));
    if (items == NULL) {
        mem_exhausted();
    }
    return items;
}

void *mem_resize(void *items, size_t count, size_t size)
{
    void *moved = realloc(items, total_size(count, size));
    if (moved == NULL) {
        mem_exhausted();
    }
    return moved;
}

/* Appended arrays store no capacity: it is the power of two at or above their length. Returns the
 * capacity that a full array of `count` items grows to, or 0 if it still has room. */
static size_t capacity_after(size_t count)
{
    if (count == 0) {
        return FIRST_CAPACITY;
    }
    bool is_full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    return is_full ? 2 * count : 0;
}

void *mem_append(void *items, size_t count, size_t size)
{
    size_t capacity = capacity_after(count);
    if (capacity > 0) {
        items = mem_resize(items, capacity, size);
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

void *mem_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items != NULL && needed <= *capacity) {
        return items;
    }
    size_t kept = items != NULL ? *capacity : 0;
    size_t grown = needed > 2 * kept ? needed : 2 * kept;
    items = mem_resize(items, grown, size);
    memset((char *)items + kept * size, 0, (grown - kept) * size);
    *capacity = grown;
    return items;
}

static char *fill_text(char *copy, PrText text)
{
    if (text.size > 0) {
        memcpy(copy, text.data, text.size);
    }
    copy[text.size] = '\0';
    return copy;
}

char *mem_copy(PrText text)
{
    return fill_text(mem_resize(NULL, text.size + 1, 1), text);
}

char *mem_format(const char *format, ...)
{
    PrBuffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&buffer, format, arguments);
    va_end(arguments);
    return buffer.data;
}

static ArenaBlock *arena_grow(PrArena *arena, size_t needed)
{
    size_t size = arena->newest != NULL ? 2 * arena->newest->size : ARENA_FIRST_BLOCK;
    if (size > ARENA_LARGEST_BLOCK) {
        size = ARENA_LARGEST_BLOCK;
    }
    if (size < needed) {
        size = needed;
    }
    ArenaBlock *block = mem_allocate(1, sizeof *block + size);
    block->older = arena->newest;
    block->size = size;
    arena->newest = block;
    return block;
}

static void *arena_take(PrArena *arena, size_t bytes, size_t alignment)
{
    ArenaBlock *block = arena->newest;
    size_t start = block != NULL ? (block->used + alignment - 1) & ~(alignment - 1) : 0;
    if (block == NULL || start + bytes > block->size) {
        block = arena_grow(arena, bytes);
        start = 0;
    }
    block->used = start + bytes;
    return block->bytes + start;
}

void *arena_allocate(PrArena *arena, size_t count, size_t size)
{
    return arena_take(arena, total_size(count, size), alignof(max_align_t));
}

void *arena_append(PrArena *arena, void *items, size_t count, size_t size)
{
    size_t capacity = capacity_after(count);
    if (capacity > 0) {
        void *grown = arena_allocate(arena, capacity, size);
        items = count > 0 ? memcpy(grown, items, count * size) : grown;
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

char *arena_copy(PrArena *arena, PrText text)
{
    return fill_text(arena_take(arena, total_size(text.size + 1, 1), 1), text);
}

void arena_release(PrArena *arena)
{
    while (arena->newest != NULL) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}
