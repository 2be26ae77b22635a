#include "input/delimiters.h"

#include "base/processor.h"

static size_t find_from(PrText text, size_t start, char separator, uint32_t *offsets)
{
    size_t count = 0;
    for (size_t i = start; i < text.size; i++) {
        offsets[count] = (uint32_t)i;
        count += (size_t)((text.data[i] == separator) | (text.data[i] == '\n'));
    }
    return count;
}

static size_t find_portable(PrText text, char separator, uint32_t *offsets)
{
    return find_from(text, 0, separator, offsets);
}

/* A byte at a time, the proof would cost more than it saves. */
static bool proves_nothing(PrText text, char separator)
{
    (void)text;
    (void)separator;
    return false;
}

#if defined(__x86_64__)
#include <immintrin.h>

enum { VECTOR_BYTES = 32, BLOCK_BYTES = 64, OFFSETS_PER_ROUND = 8 };

AVX2 static inline __m256i load(const char *bytes)
{
    return _mm256_loadu_si256((const __m256i *)bytes);
}

AVX2 static inline __m256i are_delimiters(__m256i bytes, __m256i separators)
{
    return _mm256_cmpeq_epi8(bytes, separators) | _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'));
}

AVX2 static inline __m256i are_at_most(__m256i bytes, char most)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_min_epu8(bytes, _mm256_set1_epi8(most)));
}

AVX2 static inline uint64_t match_vector(const char *bytes, __m256i separators)
{
    return (uint32_t)_mm256_movemask_epi8(are_delimiters(load(bytes), separators));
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

/* Control characters other than delimiters, and spaces that come before a blank or a separator.
 * Reads one byte past the vector. */
AVX2 static inline __m256i are_untidy(const char *at, __m256i separators)
{
    __m256i bytes = load(at);
    __m256i next = load(at + 1);
    __m256i controls = are_at_most(bytes, ' ' - 1) & ~are_delimiters(bytes, separators);
    __m256i spaces = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(' '));
    return controls | (spaces & (are_at_most(next, ' ') | _mm256_cmpeq_epi8(next, separators)));
}

AVX2 static bool proves_tidy_avx2(PrText text, char separator)
{
    if (text.size <= VECTOR_BYTES || text.data[text.size - 1] != '\n') {
        return false;
    }
    __m256i separators = _mm256_set1_epi8(separator);
    size_t last = text.size - 1 - VECTOR_BYTES;
    __m256i faults = are_untidy(text.data + last, separators);
    for (size_t start = 0; start < last && _mm256_testz_si256(faults, faults);
         start += VECTOR_BYTES) {
        faults = are_untidy(text.data + start, separators);
    }
    return _mm256_testz_si256(faults, faults);
}
#endif

DelimiterFinder delimiters_choose_finder(void)
{
#if defined(__x86_64__)
    if (processor_has_avx2()) {
        return (DelimiterFinder){find_avx2, proves_tidy_avx2};
    }
#endif
    return (DelimiterFinder){find_portable, proves_nothing};
}
