/* A column's short numbers, four at a time. Each 64-bit lane holds one cell, first byte lowest.
 * Cells of any other kind go, with their neighbours, to scan_numbers, which is also the portable
 * twin. */
#include "number/scan.h"

#include "base/processor.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <pthread.h>

enum { LANES = 4, WORD_BYTES = 8, CELLS_BEFORE_RETRY = 32 };

typedef uint64_t Words __attribute__((vector_size(LANES * WORD_BYTES)));

typedef struct Column {
    PrText text;   /* at least two words long */
    PrText suffix; /* at most one */
    uint64_t suffix_word;
} Column;

AVX2 static inline bool is_zero(Words words)
{
    return _mm256_testz_si256((__m256i)words, (__m256i)words);
}

AVX2 static inline Words load_words(const char *first, const char *second, const char *third,
                                    const char *fourth)
{
    return (Words)_mm256_setr_m128i(
        _mm_unpacklo_epi64(_mm_loadu_si64(first), _mm_loadu_si64(second)),
        _mm_unpacklo_epi64(_mm_loadu_si64(third), _mm_loadu_si64(fourth)));
}

/* Zero in each byte that is a digit's value. */
AVX2 static inline Words beyond_nine(Words bytes)
{
    return (Words)_mm256_subs_epu8((__m256i)bytes, _mm256_set1_epi8(9));
}

/* Eight digit values, joined into pairs, fours and then one number. */
AVX2 static inline __m256d join_digits(Words digits)
{
    __m256i pairs = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(1 << 8 | 10));
    __m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
    Words whole = (Words)_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)) + ((Words)fours >> 32);
    /* AVX2 cannot convert 64-bit integers, but the low bits of 2^52 count in ones. */
    __m256d base = _mm256_set1_pd(0x1p52);
    return (__m256d)(whole | (Words)base) - base;
}

/* Reads the first `sizes` bytes of each word, if they are digits with at most one point. */
AVX2 static inline bool read_words(Words words, Words sizes, PrValue *values)
{
    Words digits = (words ^ EVERY_BYTE('0')) << ((WORD_BYTES - sizes) * 8);
    if (is_zero(beyond_nine(digits))) {
        _mm256_storeu_pd(&values->real, join_digits(digits));
        return true;
    }
    Words point = (Words)_mm256_cmpeq_epi8((__m256i)digits, _mm256_set1_epi8('.' ^ '0'));
    /* Read as digits, this is the power of ten to divide by. */
    Words one_at_point = point & EVERY_BYTE(1);
    Words others = beyond_nine(digits & ~point);
    Words second_point = one_at_point & (one_at_point - 1);
    Words lone_point = point & (Words)(sizes == 1);
    if (!is_zero(others | second_point | lone_point)) {
        return false;
    }
    Words before = (one_at_point - 1) & (Words)(point != 0);
    Words joined = (digits & before) << 8 | (digits & ~(before | point));
    __m256d divisors = _mm256_max_pd(join_digits(one_at_point), _mm256_set1_pd(1));
    _mm256_storeu_pd(&values->real, join_digits(joined) / divisors);
    return true;
}

static inline const char *suffix_in(const Column *column, const PrText *cell)
{
    return cell->data + cell->size - column->suffix.size;
}

AVX2 static inline bool read_four(const Column *column, const PrText *first, size_t stride,
                                  PrValue *values)
{
    const PrText *second = first + stride;
    const PrText *third = second + stride;
    const PrText *fourth = third + stride;
    /* Each load takes a PrText whole: its address, then its size. */
    __m256i even = _mm256_loadu2_m128i((const __m128i *)third, (const __m128i *)first);
    __m256i odd = _mm256_loadu2_m128i((const __m128i *)fourth, (const __m128i *)second);
    Words offsets = (Words)_mm256_unpacklo_epi64(even, odd) - (uintptr_t)column->text.data;
    Words sizes = (Words)_mm256_unpackhi_epi64(even, odd) - column->suffix.size;
    /* Whole words are loaded, so the number's and the suffix's must both lie in the text. */
    Words outside = (Words)(offsets > column->text.size - 2 * WORD_BYTES);
    if (!is_zero(outside | (sizes - 1) / WORD_BYTES)) {
        return false;
    }
    if (column->suffix.size > 0) {
        Words endings = load_words(suffix_in(column, first), suffix_in(column, second),
                                   suffix_in(column, third), suffix_in(column, fourth));
        if (!is_zero((endings ^ column->suffix_word) << ((WORD_BYTES - column->suffix.size) * 8))) {
            return false;
        }
    }
    return read_words(load_words(first->data, second->data, third->data, fourth->data), sizes,
                      values);
}

/* Returns how many cells it read before it met others, or the last few. */
AVX2 static size_t read_run(Column column, PrCells cells, PrValue *values)
{
    size_t done = 0;
    while (cells.count - done >= LANES &&
           read_four(&column, cells.first + done * cells.stride, cells.stride, values + done)) {
        done += LANES;
    }
    return done;
}

static PrCells part_of(PrCells cells, size_t start, size_t most)
{
    size_t left = cells.count - start;
    return (PrCells){cells.first + start * cells.stride, cells.stride, left < most ? left : most};
}

static size_t read_column(PrText text, PrCells cells, const char *suffix, PrValue *values)
{
    Column column = {.text = text, .suffix = pr_text_of(suffix)};
    if (column.suffix.size > 0) {
        memcpy(&column.suffix_word, suffix, column.suffix.size);
    }
    size_t nulls = 0;
    for (size_t done = 0; done < cells.count;) {
        done += read_run(column, part_of(cells, done, SIZE_MAX), values + done);
        if (done < cells.count) {
            PrCells others = part_of(cells, done, CELLS_BEFORE_RETRY);
            nulls += scan_numbers(others, suffix, values + done);
            done += others.count;
        }
    }
    return nulls;
}

static bool has_avx2;

static void ask_processor(void)
{
    has_avx2 = processor_has_avx2();
}
#endif

size_t scan_numbers_within(PrText text, PrCells cells, const char *suffix, PrValue *values)
{
#if defined(__x86_64__)
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ask_processor);
    if (has_avx2 && text.size >= 2 * WORD_BYTES && pr_text_of(suffix).size <= WORD_BYTES) {
        return read_column(text, cells, suffix, values);
    }
#endif
    (void)text;
    return scan_numbers(cells, suffix, values);
}
