#include "table/analyse/packed.h"

typedef struct ColumnHead {
    size_t form;
    size_t count;
    size_t word_count;
} ColumnHead;

/* Integers are stored as their distance from the least, in as few bytes as the greatest needs.
 * The largest code of that width is null. */
typedef struct IntegersHead {
    int64_t least;
    size_t width;
} IntegersHead;

void *packed_take(Packed *packed, size_t size)
{
    size_t start = packed->at;
    packed->at += (size + sizeof(PrValue) - 1) / sizeof(PrValue) * sizeof(PrValue);
    packed->bytes = pr_array_reserve(packed->bytes, &packed->capacity, packed->at + 1, 1);
    return packed->bytes + start;
}

static IntegersHead fit_integers(const PrValue *values, size_t count)
{
    int64_t below_least = INT64_MAX;
    int64_t greatest = PR_NULL_INT;
    for (size_t i = 0; i < count; i++) {
        /* Null is the lowest integer, so one less wraps round to the highest. */
        int64_t below = (int64_t)((uint64_t)values[i].integer - 1);
        below_least = below < below_least ? below : below_least;
        greatest = values[i].integer > greatest ? values[i].integer : greatest;
    }
    uint64_t least = (uint64_t)below_least + 1;
    uint64_t range = (uint64_t)greatest - least;
    size_t width = range < UINT8_MAX ? 1 : range < UINT16_MAX ? 2 : range < UINT32_MAX ? 4 : 8;
    return (IntegersHead){(int64_t)least, width};
}

/* These two are inlined for each width. Codes are little-endian, as the scan's words are. */
static inline void narrow(const PrValue *values, size_t count, int64_t least, size_t width,
                          char *codes)
{
    for (size_t i = 0; i < count; i++) {
        int64_t value = values[i].integer;
        uint64_t code = value == PR_NULL_INT ? UINT64_MAX : (uint64_t)value - (uint64_t)least;
        memcpy(codes + i * width, &code, width);
    }
}

static inline void widen(const char *codes, size_t count, int64_t least, size_t width,
                         PrValue *values)
{
    uint64_t null = (UINT64_C(1) << width * 8) - 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t code = 0;
        memcpy(&code, codes + i * width, width);
        values[i].integer = code == null ? PR_NULL_INT : least + (int64_t)code;
    }
}

static void pack_integers(Packed *packed, const PrValue *values, size_t count)
{
    IntegersHead head = fit_integers(values, count);
    *(IntegersHead *)packed_take(packed, sizeof head) = head;
    char *codes = packed_take(packed, count * head.width);
    switch (head.width) {
    case 1:
        narrow(values, count, head.least, 1, codes);
        break;
    case 2:
        narrow(values, count, head.least, 2, codes);
        break;
    case 4:
        narrow(values, count, head.least, 4, codes);
        break;
    default:
        memcpy(codes, values, count * sizeof *values);
    }
}

static void unpack_integers(Packed *packed, size_t count, PrValue *values)
{
    IntegersHead head = *(IntegersHead *)packed_take(packed, sizeof head);
    const char *codes = packed_take(packed, count * head.width);
    switch (head.width) {
    case 1:
        widen(codes, count, head.least, 1, values);
        break;
    case 2:
        widen(codes, count, head.least, 2, values);
        break;
    case 4:
        widen(codes, count, head.least, 4, values);
        break;
    default:
        memcpy(values, codes, count * sizeof *values);
    }
}

void pack_lines(Packed *packed, const Block *block)
{
    pack_integers(packed, (const PrValue *)block->lines, block->row_count);
}

void unpack_lines(Packed *packed, size_t row_count, PrValue *lines)
{
    unpack_integers(packed, row_count, lines);
}

static void pack_words(Packed *packed, const PrDict *words, size_t count)
{
    size_t total = 0;
    uint32_t *sizes = packed_take(packed, count * sizeof *sizes);
    for (size_t i = 0; i < count; i++) {
        sizes[i] = (uint32_t)pr_dict_key(words, i).size;
        total += sizes[i];
    }
    char *text = packed_take(packed, total);
    for (size_t i = 0; i < count; i++) {
        PrText word = pr_dict_key(words, i);
        text = mempcpy(text, word.data, word.size);
    }
}

static void unpack_words(Packed *packed, Unpacked *column)
{
    size_t count = column->word_count;
    column->words = pr_array_reserve(column->words, &column->word_capacity, count, sizeof(PrText));
    const uint32_t *sizes = packed_take(packed, count * sizeof *sizes);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        column->words[i] = (PrText){packed->bytes + packed->at + total, sizes[i]};
        total += sizes[i];
    }
    packed_take(packed, total);
}

void pack_column(Packed *packed, const Block *block, size_t column, const Scanned *scanned)
{
    const BlockColumn *cells = &block->columns[column];
    ColumnHead head = {scanned->form, cells->count,
                       scanned->form == FORM_WORDS ? pr_dict_count(scanned->words) : 0};
    *(ColumnHead *)packed_take(packed, sizeof head) = head;
    if (head.count < block->row_count) {
        pack_integers(packed, cells->rows, head.count);
    }
    if (head.form == FORM_REALS) {
        size_t size = head.count * sizeof(PrValue);
        memcpy(packed_take(packed, size), scanned->values, size);
    } else {
        pack_integers(packed, scanned->values, head.count);
    }
    pack_words(packed, scanned->words, head.word_count);
}

void unpack_column(Packed *packed, size_t row_count, Unpacked *column)
{
    ColumnHead head = *(ColumnHead *)packed_take(packed, sizeof head);
    size_t size = sizeof(PrValue);
    column->form = (Form)head.form;
    column->count = head.count;
    column->word_count = head.word_count;
    column->values = pr_array_reserve(column->values, &column->value_capacity, head.count, size);
    if (head.count < row_count) {
        column->rows = pr_array_reserve(column->rows, &column->row_capacity, head.count, size);
        unpack_integers(packed, head.count, column->rows);
    }
    if (head.form == FORM_REALS) {
        memcpy(column->values, packed_take(packed, head.count * size), head.count * size);
    } else {
        unpack_integers(packed, head.count, column->values);
    }
    unpack_words(packed, column);
}

void unpacked_release(Unpacked *column)
{
    free(column->values);
    free(column->rows);
    free(column->words);
}
