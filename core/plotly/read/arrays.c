/* Lists and typed arrays, as numbers and texts. */
#include "base/buffer.h"
#include "base/dict.h"
#include "input/json.h"
#include "number/scan.h"
#include "plotly/number_format.h"
#include "plotly/read/reading.h"
#include "text/text.h"

#include <glib.h>

/* Plotly reads "$1,200" and "15%" as numbers. */
static double number_in(const char *text)
{
    static const char JUNK[] = "'\"%,$# \t";
    char digits[64];
    size_t count = 0;
    for (text += strspn(text, JUNK); *text != '\0' && count < sizeof digits; text++) {
        if (*text != ',' && *text != ' ') {
            digits[count++] = *text;
        }
    }
    while (count > 0 && strchr(JUNK, digits[count - 1]) != NULL) {
        count--;
    }
    double number = NAN;
    bool ok = *text == '\0' && scan_number((PrText){digits, count}, &number);
    return ok && isfinite(number) ? number : NAN;
}

Item item_of(Reading *reading, const PrJson *value)
{
    if (value == NULL || value->text == NULL) {
        return (Item){NAN, NULL};
    }
    if (value->kind == PR_JSON_NUMBER) {
        return (Item){isfinite(value->number) ? value->number : NAN, NULL};
    }
    return (Item){number_in(value->text), arena_copy(reading->arena, pr_text_of(value->text))};
}

const char *item_text(Reading *reading, Item item)
{
    if (item.text != NULL || isnan(item.number)) {
        return item.text;
    }
    PrBuffer text = {0};
    fig_number_append(&text, item.number);
    return reading_keep(reading, &text);
}

#define DEFINE_DECODER(name, type)           \
    static double name(const guchar *bytes)  \
    {                                        \
        type value;                          \
        memcpy(&value, bytes, sizeof value); \
        return (double)value;                \
    }

DEFINE_DECODER(decode_i1, int8_t)
DEFINE_DECODER(decode_u1, uint8_t)
DEFINE_DECODER(decode_i2, int16_t)
DEFINE_DECODER(decode_u2, uint16_t)
DEFINE_DECODER(decode_i4, int32_t)
DEFINE_DECODER(decode_u4, uint32_t)
DEFINE_DECODER(decode_f4, float)
DEFINE_DECODER(decode_f8, double)

typedef struct Dtype {
    const char *names;
    size_t size;
    double (*decode)(const guchar *bytes);
} Dtype;

static const Dtype *find_dtype(const char *name)
{
    static const Dtype DTYPES[] = {
        {"i1, int8", 1, decode_i1},    {"u1, u1c, uint8, uint8c", 1, decode_u1},
        {"i2, int16", 2, decode_i2},   {"u2, uint16", 2, decode_u2},
        {"i4, int32", 4, decode_i4},   {"u4, uint32", 4, decode_u4},
        {"f4, float32", 4, decode_f4}, {"f8, float64", 8, decode_f8},
    };
    for (size_t i = 0; name != NULL && i < PR_COUNT(DTYPES); i++) {
        if (text_list_has(DTYPES[i].names, name)) {
            return &DTYPES[i];
        }
    }
    return NULL;
}

static bool is_base64(const char *text)
{
    size_t size = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    size_t padding = strspn(text + size, "=");
    return text[size + padding] == '\0' && (size + padding) % 4 == 0 && padding < 3;
}

static double *nan_filled(Reading *reading, size_t count)
{
    double *numbers = reading_allocate(reading, count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = NAN;
    }
    return numbers;
}

/* A shape is "rows, columns", and may have further sizes, which stay within the rows. */
static Array shaped(Reading *reading, Array flat, const PrJson *value)
{
    PrText sizes = pr_text_of(json_text(value, "shape"));
    double product = 1;
    double rows = 0;
    size_t rank = 0;
    for (PrText word; text_next_item(&sizes, &word); rank++) {
        int64_t size = 0;
        product *= scan_integer(word, &size) && size >= 0 ? (double)size : NAN;
        rows = rank == 0 ? product : rows;
    }
    if (rank > 0 && product != (double)flat.count) {
        reading_fail(reading, "'%s' holds %zu values, which do not fit its shape", value->key,
                     flat.count);
    }
    if (rank < 2 || product != (double)flat.count || flat.count == 0) {
        return flat;
    }
    size_t count = (size_t)rows;
    Array *parts = reading_allocate(reading, count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        parts[i] = (Array){flat.count / count, .numbers = flat.numbers + i * (flat.count / count)};
    }
    return (Array){count, nan_filled(reading, count), .rows = parts};
}

static Array decode_typed(Reading *reading, const PrJson *value)
{
    const char *text = json_text(value, "bdata");
    const Dtype *dtype = find_dtype(json_text(value, "dtype"));
    const char *key = value->key != NULL ? value->key : "a row";
    if (dtype == NULL || !is_base64(text)) {
        reading_fail(reading, "'%s' is a damaged typed array: %s", key,
                     dtype == NULL ? "its dtype is unknown" : "its bdata is not base64");
        return (Array){0};
    }
    gsize size = 0;
    guchar *bytes = g_base64_decode(text, &size);
    if (size % dtype->size != 0) {
        reading_fail(reading, "'%s' is a damaged typed array: it ends inside a value", key);
    }
    size_t count = reading_spend(reading, size / dtype->size) ? size / dtype->size : 0;
    double *numbers = reading_allocate(reading, count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        double number = dtype->decode(bytes + i * dtype->size);
        numbers[i] = isfinite(number) ? number : NAN;
    }
    g_free(bytes);
    Array flat = {count, .numbers = numbers};
    return value->key != NULL ? shaped(reading, flat, value) : flat;
}

static bool is_array(const PrJson *value)
{
    return value != NULL && (value->kind == PR_JSON_ARRAY || json_text(value, "bdata") != NULL);
}

static Array decode(Reading *reading, const PrJson *value)
{
    if (value->kind != PR_JSON_ARRAY) {
        return decode_typed(reading, value);
    }
    double *numbers = reading_allocate(reading, value->count, sizeof *numbers);
    const char **texts = NULL;
    Array *rows = NULL;
    size_t count = 0;
    for (const PrJson *child = value->child; child != NULL; child = child->next, count++) {
        Item item = item_of(reading, child);
        numbers[count] = item.number;
        if (item.text != NULL) {
            texts = texts != NULL ? texts : reading_allocate(reading, value->count, sizeof *texts);
            texts[count] = item.text;
        } else if (is_array(child)) {
            rows = rows != NULL ? rows : reading_allocate(reading, value->count, sizeof *rows);
            rows[count] = decode(reading, child);
        }
    }
    return (Array){count, numbers, texts, rows};
}

Array array_of(Reading *reading, const PrJson *value)
{
    if (!is_array(value)) {
        return (Array){0};
    }
    uintptr_t address = (uintptr_t)value;
    size_t known = dict_count(reading->array_numbers);
    size_t number = dict_add(reading->array_numbers, (PrText){(char *)&address, sizeof address});
    if (number == known) {
        reading->arrays = arena_append(reading->arena, reading->arrays, known, sizeof(Array));
        reading->arrays[number] = decode(reading, value);
    }
    return reading->arrays[number];
}
