#include "iotrace/dftracer/shapes.h"

#include <limits.h>
#include <stdlib.h>

enum { LONGEST_LINE = 512, SLOT_BITS = 12 };

/* How far a byte of a string may lie above the space. No other byte has this range. */
enum { STRING_RANGE = UCHAR_MAX - ' ' };

/* A PrText, relative to the line. */
typedef struct ValuePlace {
    uint16_t start;
    uint16_t size;
} ValuePlace;

/* A line has this shape if each byte is from `least` to `least + range`, and its strings hold no
 * quote or backslash. */
typedef struct Shape {
    uint8_t least[LONGEST_LINE];
    uint8_t range[LONGEST_LINE];
    size_t size; /* with the LF */
    uint32_t present;
    ValuePlace places[FIELD_IGNORED];
} Shape;

/* Each slot holds the latest shape that hashed to it. Most are never touched and cost no memory. */
struct Shapes {
    Shape slots[1 << SLOT_BITS];
};

/* The sign and the point stay as they are, and JSON allows no leading zero. */
static void allow_number(Shape *shape, const char *line, size_t start, size_t size)
{
    for (size_t i = start; i < start + size; i++) {
        if (pr_is_digit(line[i])) {
            bool leads =
                !pr_is_digit(line[i - 1]) && line[i - 1] != '.' && pr_is_digit(line[i + 1]);
            shape->least[i] = leads ? '1' : '0';
            shape->range[i] = '9' - shape->least[i];
        }
    }
}

static void learn_bytes(Shape *shape, PrText line, const Values *values)
{
    shape->size = line.size;
    memcpy(shape->least, line.data, line.size);
    memset(shape->range, 0, line.size);
    memset(shape->range + line.size, UCHAR_MAX, LONGEST_LINE - line.size);
    for (size_t i = 0; i < values->count; i++) {
        PrText value = values->texts[i];
        size_t start = (size_t)(value.data - line.data);
        if (value.data[-1] == '"') {
            memset(shape->least + start, ' ', value.size);
            memset(shape->range + start, STRING_RANGE, value.size);
        } else {
            allow_number(shape, line.data, start, value.size);
        }
    }
}

static void learn_places(Shape *shape, const char *line, const Fields *fields)
{
    shape->present = fields->present;
    for (Field field = 0; field < FIELD_IGNORED; field++) {
        PrText text = fields_get(fields, field);
        shape->places[field] =
            (ValuePlace){text.data != NULL ? (uint16_t)(text.data - line) : 0, (uint16_t)text.size};
    }
}

static const char *scan_and_learn(Shape *shape, const char *line, Fields *fields)
{
    Values values;
    const char *next = fields_scan(line, fields, &values);
    if (next != NULL && shape != NULL) {
        learn_bytes(shape, (PrText){line, (size_t)(next - line)}, &values);
        learn_places(shape, line, fields);
    }
    return next;
}

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi")))
#define HASH_FACTOR UINT64_C(0x9E3779B97F4A7C15)

AVX2 static inline __m256i vector_at(const void *bytes)
{
    return _mm256_loadu_si256(bytes);
}

AVX2 static inline __m256i equal_to(__m256i bytes, int value)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8((char)value));
}

/* The slot for the places of the line's quotes, and the line's size; NULL if it is too long. */
AVX2 static inline Shape *find_slot(Shapes *shapes, const char *line, size_t *size)
{
    uint64_t hash = 0;
#pragma GCC unroll 16
    for (size_t at = 0; at < LONGEST_LINE; at += sizeof(__m256i)) {
        __m256i bytes = vector_at(line + at);
        uint32_t quotes = _mm256_movemask_epi8(equal_to(bytes, '"'));
        uint32_t ends = _mm256_movemask_epi8(equal_to(bytes, '\n') | equal_to(bytes, '\0'));
        if (ends != 0) {
            *size = at + _tzcnt_u32(ends) + 1;
            hash = (hash + ((quotes | ends) & _blsmsk_u32(ends))) * HASH_FACTOR;
            return &shapes->slots[hash >> (sizeof hash * CHAR_BIT - SLOT_BITS)];
        }
        hash = (hash + quotes) * HASH_FACTOR;
    }
    return NULL;
}

AVX2 static inline bool has_shape(const char *line, size_t size, const Shape *shape)
{
    __m256i faults = _mm256_setzero_si256();
    for (size_t at = 0; at < size; at += sizeof faults) {
        __m256i bytes = vector_at(line + at);
        __m256i range = vector_at(shape->range + at);
        faults |= _mm256_subs_epu8(_mm256_sub_epi8(bytes, vector_at(shape->least + at)), range);
        faults |= equal_to(range, STRING_RANGE) & (equal_to(bytes, '"') | equal_to(bytes, '\\'));
    }
    return size == shape->size && _mm256_testz_si256(faults, faults);
}

AVX2 static const char *scan_by_shape(Shapes *shapes, const char *line, Fields *fields)
{
    size_t size = 0;
    Shape *shape = find_slot(shapes, line, &size);
    if (shape == NULL || !has_shape(line, size, shape)) {
        return scan_and_learn(shape, line, fields);
    }
    fields->present = shape->present;
    _Static_assert(2 * sizeof(PrText) == sizeof(__m256i) && FIELD_IGNORED % 2 == 0,
                   "two texts a vector");
    __m256i origins = _mm256_set_epi64x(0, (intptr_t)line, 0, (intptr_t)line);
#pragma GCC unroll 16
    for (size_t i = 0; i < FIELD_IGNORED; i += 2) {
        __m256i places = _mm256_cvtepu16_epi64(_mm_loadu_si64(&shape->places[i]));
        _mm256_storeu_si256((void *)&fields->texts[i], _mm256_add_epi64(places, origins));
    }
    return line + size;
}

static bool has_vectors(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
}
#else
static const char *scan_by_shape(Shapes *shapes, const char *line, Fields *fields)
{
    (void)shapes;
    return scan_and_learn(NULL, line, fields);
}

static bool has_vectors(void)
{
    return false;
}
#endif

Shapes *shapes_create(void)
{
    bool is_portable = pr_text_is(pr_text_of(getenv("PERFREPORT_PORTABLE")), "1");
    return has_vectors() && !is_portable ? pr_allocate(1, sizeof(Shapes)) : NULL;
}

const char *shapes_scan(Shapes *shapes, const char *line, Fields *fields)
{
    return shapes != NULL ? scan_by_shape(shapes, line, fields)
                          : scan_and_learn(NULL, line, fields);
}
