#include "iotrace/dftracer/shapes.h"

#include "iotrace/dftracer/tokens.h"

#include <stdlib.h>

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi")))

AVX2 static inline __m256i vector_at(const char *text)
{
    return _mm256_loadu_si256((const __m256i *)text);
}

AVX2 static inline __m256i at_most(__m256i bytes, char limit)
{
    return _mm256_cmpeq_epi8(_mm256_min_epu8(bytes, _mm256_set1_epi8(limit)), bytes);
}

AVX2 static inline bool starts_with(const char *at, const ShapeStep *step)
{
    __m256i equal = _mm256_cmpeq_epi8(vector_at(at), vector_at(step->text));
    return (~(uint32_t)_mm256_movemask_epi8(equal) & step->mask) == 0;
}

/* As string_end. */
AVX2 static inline const char *wide_string_end(const char *at)
{
    __m256i bytes = vector_at(at);
    __m256i marks = _mm256_or_si256(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"')),
                                    _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\')));
    size_t size = _tzcnt_u32(_mm256_movemask_epi8(_mm256_or_si256(marks, at_most(bytes, ' ' - 1))));
    return size < sizeof bytes ? at + size : string_end(at + size);
}

/* As number_end. */
AVX2 static inline const char *wide_number_end(const char *at)
{
    __m256i digits = at_most(_mm256_sub_epi8(vector_at(at), _mm256_set1_epi8('0')), 9);
    size_t size = _tzcnt_u32(~(uint32_t)_mm256_movemask_epi8(digits));
    bool is_plain =
        (size - 1 < sizeof digits - 1) & (at[size] != '.') & ((*at != '0') | (size == 1));
    return is_plain ? at + size : number_end(at);
}

/* A string's closing quote is part of the next step's text. */
AVX2 static const char *follow(const Shapes *shapes, const char *at, Fields *fields)
{
    uint32_t present = 0;
    for (size_t number = shapes->steps[0].next; number != 0;) {
        const ShapeStep *step = &shapes->steps[number];
        const char *value = at + step->size;
        const char *end = NULL;
        if (starts_with(at, step)) {
            if (step->field == FIELD_COUNT) {
                fields->present = present;
                return value;
            }
            end = step->is_quoted ? wide_string_end(value) : wide_number_end(value);
        }
        if (end == NULL) {
            number = step->other;
            continue;
        }
        fields->texts[step->field] = (PrText){value, (size_t)(end - value)};
        present |= 1U << step->field;
        at = end;
        number = step->next;
    }
    return NULL;
}

static bool can_follow(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
}
#else
static const char *follow(const Shapes *shapes, const char *at, Fields *fields)
{
    (void)shapes;
    (void)at;
    (void)fields;
    return NULL;
}

static bool can_follow(void)
{
    return false;
}
#endif

void shapes_init(Shapes *shapes)
{
    bool is_portable = pr_text_is(pr_text_of(getenv("PERFREPORT_PORTABLE")), "1");
    *shapes = (Shapes){.is_used = can_follow() && !is_portable};
}

/* Returns the step among those at *link, which it adds if need be; or NULL if it does not fit. */
static ShapeStep *find_step(Shapes *shapes, uint8_t *link, PrText text, Field field)
{
    ShapeStep wanted = {
        .size = (uint8_t)text.size, .field = (uint8_t)field, .is_quoted = pr_text_ends(text, "\"")};
    if (text.size > sizeof wanted.text) {
        return NULL;
    }
    memcpy(wanted.text, text.data, text.size);
    wanted.mask = (uint32_t)((UINT64_C(1) << text.size) - 1);
    for (; *link != 0; link = &shapes->steps[*link].other) {
        if (memcmp(shapes->steps[*link].text, wanted.text, sizeof wanted.text) == 0) {
            return &shapes->steps[*link];
        }
    }
    *link = (uint8_t)++shapes->count;
    shapes->steps[*link] = wanted;
    return &shapes->steps[*link];
}

static void learn(Shapes *shapes, const char *at, const char *line_end, const Members *members)
{
    ShapeStep *step = &shapes->steps[0];
    for (size_t i = 0; step != NULL && i < members->count; i++) {
        PrText value = members->values[i];
        step = find_step(shapes, &step->next, (PrText){at, (size_t)(value.data - at)},
                         members->fields[i]);
        at = value.data + value.size;
    }
    if (step != NULL) {
        find_step(shapes, &step->next, (PrText){at, (size_t)(line_end - at)}, FIELD_COUNT);
    }
}

const char *shapes_scan(Shapes *shapes, const char *line, Fields *fields)
{
    const char *next = shapes->is_used ? follow(shapes, line, fields) : NULL;
    if (next != NULL) {
        return next;
    }
    Members members;
    next = fields_scan(line, fields, &members);
    if (next != NULL && shapes->is_used && members.count <= MEMBERS_MOST &&
        shapes->count + members.count < SHAPE_MOST_STEPS) {
        learn(shapes, line, next, &members);
    }
    return next;
}
