/* A 64-bit FNV hash, by which copies of calls and logs are known. */
#ifndef IOTRACE_MODEL_FINGERPRINT_H
#define IOTRACE_MODEL_FINGERPRINT_H

#include <perfreport/types.h>

/* Start from 0. How the bytes are cut into pieces makes no difference. */
static inline uint64_t fingerprint_add(uint64_t fingerprint, PrText bytes)
{
    for (size_t i = 0; i < bytes.size; i++) {
        fingerprint = (fingerprint ^ ((unsigned char)bytes.data[i] + 1U)) * UINT64_C(0x100000001B3);
    }
    return fingerprint;
}

/* Of `count` numbers of eight bytes each. */
static inline uint64_t fingerprint_words(const void *words, size_t count)
{
    uint64_t fingerprint = 0;
    for (size_t i = 0; i < count; i++) {
        char word[sizeof(uint64_t)] = {0};
        memcpy(word, (const char *)words + i * sizeof word, sizeof word);
        fingerprint = fingerprint_add(fingerprint, (PrText){word, sizeof word});
    }
    return fingerprint;
}

#endif
