/* Open addressing with linear probing. A slot holds a key's number and part of its hash, so a
 * miss seldom touches the key. */
#include "base/dict.h"

#include "base/memory.h"

enum { FIRST_SLOT_COUNT = 16 };

typedef struct Slot {
    uint32_t hash;
    uint32_t number_plus_one; /* 0 marks a free slot */
} Slot;

struct PrDict {
    Slot *slots;
    size_t slot_count; /* a power of two, at least twice `count` */
    PrText *keys;
    size_t count;
    PrArena bytes;
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)(hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t hash_bytes(PrText text)
{
    uint64_t hash = mix(UINT64_C(0x243F6A8885A308D3), text.size);
    uint64_t word = 0;
    if (text.size < sizeof word) {
        for (size_t i = 0; i < text.size; i++) {
            word = word << 8 | (unsigned char)text.data[i];
        }
        return mix(hash, word);
    }
    size_t last = text.size - sizeof word;
    for (size_t at = 0; at < last; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        hash = mix(hash, word);
    }
    memcpy(&word, text.data + last, sizeof word);
    return mix(hash, word);
}

PrDict *dict_create(void)
{
    PrDict *dict = mem_allocate(1, sizeof *dict);
    dict->slot_count = FIRST_SLOT_COUNT;
    dict->slots = mem_allocate(dict->slot_count, sizeof *dict->slots);
    return dict;
}

void dict_destroy(PrDict *dict)
{
    if (dict == NULL) {
        return;
    }
    arena_release(&dict->bytes);
    free(dict->keys);
    free(dict->slots);
    free(dict);
}

/* The key's slot, or the free one where it belongs. */
static Slot *locate(const PrDict *dict, PrText key, uint32_t hash)
{
    size_t mask = dict->slot_count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        Slot *slot = &dict->slots[at];
        if (slot->number_plus_one == 0) {
            return slot;
        }
        const PrText *stored = &dict->keys[slot->number_plus_one - 1];
        if (slot->hash == hash && stored->size == key.size &&
            (key.size == 0 || memcmp(stored->data, key.data, key.size) == 0)) {
            return slot;
        }
    }
}

static void grow(PrDict *dict)
{
    if (dict->slot_count > UINT32_MAX) {
        mem_exhausted();
    }
    size_t mask = 2 * dict->slot_count - 1;
    Slot *slots = mem_allocate(mask + 1, sizeof *slots);
    for (size_t i = 0; i < dict->slot_count; i++) {
        if (dict->slots[i].number_plus_one == 0) {
            continue;
        }
        size_t at = dict->slots[i].hash & mask;
        while (slots[at].number_plus_one != 0) {
            at = (at + 1) & mask;
        }
        slots[at] = dict->slots[i];
    }
    free(dict->slots);
    dict->slots = slots;
    dict->slot_count = mask + 1;
}

size_t dict_add(PrDict *dict, PrText key)
{
    uint32_t hash = (uint32_t)hash_bytes(key);
    Slot *slot = locate(dict, key, hash);
    if (slot->number_plus_one != 0) {
        return slot->number_plus_one - 1;
    }
    size_t number = dict->count++;
    dict->keys = mem_append(dict->keys, number, sizeof *dict->keys);
    dict->keys[number] = (PrText){arena_copy(&dict->bytes, key), key.size};
    *slot = (Slot){hash, (uint32_t)dict->count};
    if (2 * dict->count > dict->slot_count) {
        grow(dict);
    }
    return number;
}

size_t dict_find(const PrDict *dict, PrText key)
{
    const Slot *slot = locate(dict, key, (uint32_t)hash_bytes(key));
    return slot->number_plus_one != 0 ? slot->number_plus_one - 1 : PR_NOT_FOUND;
}

PrText dict_key(const PrDict *dict, size_t number)
{
    return dict->keys[number];
}

size_t dict_count(const PrDict *dict)
{
    return dict->count;
}
