#include "input/delimiters.h"

#include "base/text.h"

#include <stdlib.h>

static size_t find_from(PrText text, size_t start, char separator, uint32_t *offsets)
{
    size_t count = 0;
    for (size_t i = start; i < text.size; i++) {
        offsets[count] = (uint32_t)i;
        count += (size_t)((text.data[i] == separator) | (text.data[i] == '\n'));
    }
    return count;
}

size_t delimiters_find_portable(PrText text, char separator, uint32_t *offsets)
{
    return find_from(text, 0, separator, offsets);
}

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))

enum { VECTOR_BYTES = 32, BLOCK_BYTES = 64, OFFSETS_PER_ROUND = 8 };

AVX2 static inline uint64_t match_vector(const char *bytes, __m256i separators)
{
    __m256i vector = _mm256_loadu_si256((const __m256i *)bytes);
    __m256i matches = _mm256_or_si256(_mm256_cmpeq_epi8(vector, separators),
                                      _mm256_cmpeq_epi8(vector, _mm256_set1_epi8('\n')));
    return (uint32_t)_mm256_movemask_epi8(matches);
}

AVX2 static size_t find_avx2(PrText text, char separator, uint32_t *offsets)
{
    __m256i separators = _mm256_set1_epi8(separator);
    size_t count = 0;
    size_t start = 0;
    for (; start + BLOCK_BYTES <= text.size; start += BLOCK_BYTES) {
        uint64_t bits = match_vector(text.data + start, separators) |
                        match_vector(text.data + start + VECTOR_BYTES, separators) << VECTOR_BYTES;
        uint32_t *out = offsets + count;
        count += (size_t)_mm_popcnt_u64(bits);
        /* Writing a few offsets too many is cheaper than a loop of unpredictable length. */
        do {
#pragma GCC unroll 8
            for (int i = 0; i < OFFSETS_PER_ROUND; i++) {
                *out++ = (uint32_t)(start + _tzcnt_u64(bits));
                bits = _blsr_u64(bits);
            }
        } while (bits != 0);
    }
    return count + find_from(text, start, separator, offsets + count);
}
#endif

DelimiterFinder delimiters_choose_finder(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        !text_equal(getenv("PERFREPORT_PORTABLE"), "1")) {
        return find_avx2;
    }
#endif
    return delimiters_find_portable;
}
