/* Open addressing with linear probing. Unlike a PrDict, it keeps nothing but the cells. */
#include "stages/keyset.h"

#include "base/memory.h"

enum { FIRST_SLOT_COUNT = 256 };

static inline uint64_t hash(const PrValue *tuple, size_t width)
{
    uint64_t mixed = UINT64_C(0x243F6A8885A308D3);
    for (size_t i = 0; i < width; i++) {
        unsigned __int128 product =
            (unsigned __int128)(mixed ^ (uint64_t)tuple[i].integer) * UINT64_C(0x9E3779B97F4A7C15);
        mixed = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return mixed ^ mixed >> 32;
}

static inline bool are_equal(const PrValue *a, const PrValue *b, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        if (a[i].integer != b[i].integer) {
            return false;
        }
    }
    return true;
}

/* The tuple's slot, or the free one where it belongs. */
static inline uint32_t *locate(const KeySet *set, const PrValue *tuple)
{
    size_t mask = set->slot_count - 1;
    size_t at = hash(tuple, set->width) & mask;
    while (set->slots[at] != 0 &&
           !are_equal(keyset_tuple(set, set->slots[at] - 1), tuple, set->width)) {
        at = (at + 1) & mask;
    }
    return &set->slots[at];
}

static void grow(KeySet *set)
{
    if (set->slot_count > UINT32_MAX) {
        mem_exhausted();
    }
    set->slot_count = set->slot_count > 0 ? 2 * set->slot_count : FIRST_SLOT_COUNT;
    set->cells = mem_resize(set->cells, set->slot_count / 2 * set->width + 1, sizeof *set->cells);
    free(set->slots);
    set->slots = mem_allocate(set->slot_count, sizeof *set->slots);
    size_t mask = set->slot_count - 1;
    for (size_t number = 0; number < set->count; number++) {
        size_t at = hash(keyset_tuple(set, number), set->width) & mask;
        while (set->slots[at] != 0) {
            at = (at + 1) & mask;
        }
        set->slots[at] = (uint32_t)number + 1;
    }
}

uint32_t keyset_add(KeySet *set, const PrValue *tuple)
{
    if (2 * set->count == set->slot_count) {
        grow(set);
    }
    uint32_t *slot = locate(set, tuple);
    if (*slot == 0) {
        memcpy(set->cells + set->count * set->width, tuple, set->width * sizeof *tuple);
        *slot = (uint32_t)++set->count;
    }
    return *slot - 1;
}

uint32_t keyset_find(const KeySet *set, const PrValue *tuple)
{
    uint32_t slot = set->count > 0 ? *locate(set, tuple) : 0;
    return slot != 0 ? slot - 1 : KEYSET_ABSENT;
}

void keyset_release(KeySet *set)
{
    free(set->cells);
    free(set->slots);
}
