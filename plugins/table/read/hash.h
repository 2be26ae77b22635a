/* Hashes that tell rows apart within one run. */
#ifndef TABLE_READ_HASH_H
#define TABLE_READ_HASH_H

#include <perfreport/kit.h>

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)(hash ^ word ^ UINT64_C(0xA0761D6478BD642F)) *
                                UINT64_C(0x9E3779B97F4A7C15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Mixes a value into each hash. Text is interned, so its address stands for it. */
static inline void hash_column(uint64_t *hashes, const PrValue *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_mix(hashes[i], (uint64_t)values[i].integer);
    }
}

#endif
