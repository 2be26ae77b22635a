#include "text/byte_count.h"

#include "base/processor.h"

#include <string.h>

#ifdef AVX2
#include <immintrin.h>
#endif

/* The compiler maps this to the vectors that every CPU of the target has. */
typedef signed char ByteLanes __attribute__((vector_size(16)));

enum { LANE_COUNT_LIMIT = 127, WIDE_SIZE = 32, STRIDE = 4 * WIDE_SIZE };

static int64_t count_portably(PrText text, char byte)
{
    int64_t count = 0;
    size_t at = 0;
    while (text.size - at >= sizeof(ByteLanes)) {
        size_t vectors = (text.size - at) / sizeof(ByteLanes);
        size_t batch = vectors < LANE_COUNT_LIMIT ? vectors : LANE_COUNT_LIMIT;
        ByteLanes counts = {0};
#pragma GCC unroll 8
        for (size_t i = 0; i < batch; i++, at += sizeof counts) {
            ByteLanes bytes;
            memcpy(&bytes, text.data + at, sizeof bytes);
            counts -= bytes == (signed char)byte; /* true is -1 */
        }
        for (size_t lane = 0; lane < sizeof counts; lane++) {
            count += counts[lane];
        }
    }
    for (; at < text.size; at++) {
        count += text.data[at] == byte;
    }
    return count;
}

#ifdef AVX2
/* For aligned text of whole strides. It calls nothing: GCC 12 would then leave the upper halves of
 * the registers in use, which slows all later arithmetic on the thread. */
AVX2 static int64_t count_avx2(PrText text, char byte)
{
    const __m256i zero = _mm256_setzero_si256();
    __m256i sums = zero;
    for (size_t at = 0; at < text.size; at += STRIDE) {
        __m256i counts = zero;
#pragma GCC unroll 4
        for (size_t i = 0; i < STRIDE; i += WIDE_SIZE) {
            __m256i bytes = _mm256_load_si256((const __m256i *)(text.data + at + i));
            counts = _mm256_sub_epi8(counts, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte)));
        }
        sums = _mm256_add_epi64(sums, _mm256_sad_epu8(counts, zero));
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static bool has_avx2;

__attribute__((constructor)) static void look_at_processor(void)
{
    has_avx2 = processor_has_avx2();
}
#endif

int64_t text_count_byte(PrText text, char byte)
{
#ifdef AVX2
    if (text.size >= STRIDE && has_avx2) {
        size_t start = -(uintptr_t)text.data % WIDE_SIZE;
        size_t end = text.size - (text.size - start) % STRIDE;
        return count_portably((PrText){text.data, start}, byte) +
               count_avx2((PrText){text.data + start, end - start}, byte) +
               count_portably((PrText){text.data + end, text.size - end}, byte);
    }
#endif
    return count_portably(text, byte);
}

int64_t text_count_lines(PrText text)
{
    return text_count_byte(text, '\n');
}
