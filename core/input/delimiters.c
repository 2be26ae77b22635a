#include "input/delimiters.h"

#include "base/processor.h"

/* A byte at a time, proving the text tidy would cost more than it saves. */
static Delimiters find_portable(PrText text, char separator, uint32_t *offsets)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        offsets[count] = (uint32_t)i;
        count += (size_t)((text.data[i] == separator) | (text.data[i] == '\n'));
    }
    return (Delimiters){.count = count};
}

#if defined(__x86_64__)
#include <immintrin.h>

enum { VECTOR_BYTES = 32, BLOCK_BYTES = 64, OFFSETS_PER_ROUND = 8, CELLS_PER_VECTOR = 4 };

/* Masks have a bit for each byte of a block, the first lowest. */
typedef struct Search {
    uint32_t *offsets;   /* where the next goes */
    uint64_t delimiters; /* of the block before */
    uint64_t spaces;     /* the same */
    uint64_t untidy;     /* a space before another, or before a delimiter */
    size_t padded;       /* how many delimiters have a space after them */
    __m256i feeds;       /* 255 for each LF, summed in four lanes */
    __m256i lowest;      /* of the bytes that are no delimiters, with 0 for a quote */
} Search;

AVX2 static inline uint64_t bits_of(const __m256i halves[2])
{
    return (uint32_t)_mm256_movemask_epi8(halves[0]) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(halves[1]) << VECTOR_BYTES;
}

static inline uint64_t bytes_after(uint64_t mask, uint64_t mask_before)
{
    return mask << 1 | mask_before >> (BLOCK_BYTES - 1);
}

/* Returns the block's delimiters. */
AVX2 static inline uint64_t examine_block(Search *search, const char *bytes, char separator)
{
    __m256i are_delimiters[2];
    __m256i are_spaces[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        __m256i half = _mm256_loadu_si256((const __m256i *)bytes + i);
        __m256i are_feeds = _mm256_cmpeq_epi8(half, _mm256_set1_epi8('\n'));
        __m256i are_quotes = _mm256_cmpeq_epi8(half, _mm256_set1_epi8('"'));
        are_delimiters[i] = are_feeds | _mm256_cmpeq_epi8(half, _mm256_set1_epi8(separator));
        are_spaces[i] = _mm256_cmpeq_epi8(half, _mm256_set1_epi8(' '));
        search->feeds += _mm256_sad_epu8(are_feeds, _mm256_setzero_si256());
        search->lowest = _mm256_min_epu8(search->lowest, (half | are_delimiters[i]) & ~are_quotes);
    }
    uint64_t delimiters = bits_of(are_delimiters);
    uint64_t spaces = bits_of(are_spaces);
    search->padded += (size_t)_mm_popcnt_u64(bytes_after(delimiters, search->delimiters) & spaces);
    search->untidy |= bytes_after(spaces, search->spaces) & (spaces | delimiters);
    search->delimiters = delimiters;
    search->spaces = spaces;
    return delimiters;
}

AVX2 static inline void add_offsets(Search *search, uint64_t delimiters, size_t start)
{
    uint32_t *out = search->offsets;
    search->offsets += _mm_popcnt_u64(delimiters);
    /* Writing a few offsets too many is cheaper than a loop of unpredictable length. */
    do {
#pragma GCC unroll 8
        for (int i = 0; i < OFFSETS_PER_ROUND; i++) {
            *out++ = (uint32_t)(start + _tzcnt_u64(delimiters));
            delimiters = _blsr_u64(delimiters);
        }
    } while (delimiters != 0);
}

AVX2 static Delimiters find_avx2(PrText text, char separator, uint32_t *offsets)
{
    const __m256i space = _mm256_set1_epi8(' ');
    Search search = {offsets, .lowest = space};
    size_t start = 0;
    for (; start + BLOCK_BYTES <= text.size; start += BLOCK_BYTES) {
        add_offsets(&search, examine_block(&search, text.data + start, separator), start);
    }
    char last[BLOCK_BYTES];
    memset(last, separator == 'x' ? 'y' : 'x', sizeof last);
    memcpy(last, text.data + start, text.size - start);
    add_offsets(&search, examine_block(&search, last, separator), start);

    size_t count = (size_t)(search.offsets - offsets);
    size_t lines =
        (size_t)(search.feeds[0] + search.feeds[1] + search.feeds[2] + search.feeds[3]) / UINT8_MAX;
    bool is_plain = _mm256_movemask_epi8(_mm256_cmpeq_epi8(search.lowest, space)) == -1;
    return (Delimiters){.count = count,
                        .is_plain = is_plain,
                        .is_tidy = is_plain && search.untidy == 0 && pr_text_ends(text, "\n") &&
                                   (search.padded == 0 || search.padded == count - lines),
                        .padding = search.padded != 0,
                        .line_count = lines};
}

AVX2 static inline __m256i load_offsets(const uint32_t *offsets)
{
    return _mm256_cvtepu32_epi64(_mm_loadu_si128((const __m128i *)offsets));
}

AVX2 static void cut_avx2(const char *text, Delimiters found, const uint32_t *offsets,
                          PrText *cells)
{
    const __m256i skipped = _mm256_set1_epi64x((int64_t)found.padding + 1);
    const __m256i base = _mm256_set1_epi64x((int64_t)(uintptr_t)text);
    for (size_t i = 1; i < found.count; i += CELLS_PER_VECTOR) {
        __m256i starts = load_offsets(offsets + i - 1) + skipped;
        __m256i sizes = load_offsets(offsets + i) - starts;
        /* A PrText is an address and then a size. */
        __m256i even = _mm256_unpacklo_epi64(base + starts, sizes);
        __m256i odd = _mm256_unpackhi_epi64(base + starts, sizes);
        _mm256_storeu2_m128i((__m128i *)&cells[i + 2], (__m128i *)&cells[i], even);
        _mm256_storeu2_m128i((__m128i *)&cells[i + 3], (__m128i *)&cells[i + 1], odd);
    }
}
#endif

DelimiterFinder delimiters_choose_finder(void)
{
#if defined(__x86_64__)
    if (processor_has_avx2()) {
        return (DelimiterFinder){find_avx2, cut_avx2};
    }
#endif
    return (DelimiterFinder){.find = find_portable};
}
