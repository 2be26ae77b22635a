#include "iotrace/dftracer/fields.h"

#include "iotrace/dftracer/tokens.h"

#include <stdlib.h>

static inline const char *skip_spaces(const char *at)
{
    while (__builtin_expect(*at == ' ', 0)) {
        at++;
    }
    return at;
}

typedef struct Key {
    char text[sizeof(Word) + 1];
    Field field;
} Key;

static const Key OUTER_KEYS[] = {
    {"name", FIELD_NAME}, {"cat", FIELD_CATEGORY}, {"pid", FIELD_PID},  {"tid", FIELD_TID},
    {"ts", FIELD_START},  {"dur", FIELD_DURATION}, {"ph", FIELD_PHASE},
};

static const Key ARGUMENT_KEYS[] = {
    {"hhash", FIELD_HOST_HASH},    {"fhash", FIELD_FILE_HASH},      {"ret", FIELD_RESULT},
    {"fname", FIELD_FILE_NAME},    {"hostname", FIELD_HOST_NAME},   {"offset", FIELD_OFFSET},
    {"size", FIELD_ITEM_SIZE},     {"name", FIELD_BOUND_NAME},      {"value", FIELD_BOUND_HASH},
    {"dur", FIELD_EACH_DURATION},  {"dur_sum", FIELD_DURATION_SUM}, {"ret_sum", FIELD_RESULT_SUM},
    {"dft_cnt", FIELD_CALL_COUNT},
};

/* `key` is the key's bytes, followed by zeros. Unrolled, this compares against constants. */
static inline Field field_among(Word key, const Key *keys, size_t count)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        if (key == word_at(keys[i].text)) {
            return keys[i].field;
        }
    }
    return FIELD_IGNORED;
}

static inline Field field_of(Word key, bool is_argument)
{
    return is_argument ? field_among(key, ARGUMENT_KEYS, PR_COUNT(ARGUMENT_KEYS))
                       : field_among(key, OUTER_KEYS, PR_COUNT(OUTER_KEYS));
}

/* Scans `"key":` and returns where the value starts, or NULL. A long key gives 0. */
static inline const char *scan_key(const char *at, Word *key)
{
    if (*at++ != '"') {
        return NULL;
    }
    const char *end = string_end(at);
    if (*end != '"') {
        return NULL;
    }
    size_t size = (size_t)(end - at);
    *key = size - 1 < sizeof(Word) ? word_at(at) & ~(Word)0 >> 8 * (sizeof(Word) - size) : 0;
    at = skip_spaces(end + 1);
    return *at == ':' ? skip_spaces(at + 1) : NULL;
}

static inline const char *scan_value(const char *at, PrText *value)
{
    if (*at == '"') {
        const char *end = string_end(at + 1);
        *value = (PrText){at + 1, (size_t)(end - at) - 1};
        return *end == '"' ? end + 1 : NULL;
    }
    const char *end = number_end(at);
    *value = (PrText){at, end != NULL ? (size_t)(end - at) : 0};
    return end;
}

static inline void note_value(Values *values, PrText text)
{
    if (values->count < VALUES_MOST) {
        values->texts[values->count++] = text;
    }
}

/* Scans from just inside an object's opening brace to just past its closing one, or gives NULL. */
static const char *scan_members(const char *at, Fields *fields, Values *values)
{
    bool is_argument = false;
    uint32_t present = 0;
    for (;;) {
        Word key = 0;
        if ((at = scan_key(skip_spaces(at), &key)) == NULL) {
            return NULL;
        }
        if (*at == '{' && !is_argument && key == word_at("args\0\0\0")) {
            is_argument = true;
            at = skip_spaces(at + 1);
            if (*at != '}') {
                continue;
            }
        } else {
            Field field = field_of(key, is_argument);
            present |= 1U << field;
            if ((at = scan_value(at, &fields->texts[field])) == NULL) {
                return NULL;
            }
            note_value(values, fields->texts[field]);
            at = skip_spaces(at);
        }
        if (*at == ',' && at[1] == '}' && is_argument) {
            at++; /* early tracers leave a comma after the last argument */
        }
        if (*at == '}' && is_argument) {
            is_argument = false;
            at = skip_spaces(at + 1);
        }
        if (*at != ',') {
            fields->present = present;
            return *at == '}' ? at + 1 : NULL;
        }
        at++;
    }
}

const char *fields_scan(const char *line, Fields *fields, Values *values)
{
    values->count = 0;
    const char *at = skip_spaces(line);
    if (*at != '{' || (at = scan_members(at + 1, fields, values)) == NULL) {
        return NULL;
    }
    at = skip_spaces(at + (*at == ','));
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

static void take_members(const PrJson *object, bool is_argument, Fields *fields)
{
    for (const PrJson *member = object->child; member != NULL; member = member->next) {
        char key[sizeof(Word)] = {0};
        size_t size = strlen(member->key);
        memcpy(key, member->key, size <= sizeof key ? size : 0);
        if (!is_argument && member->kind == PR_JSON_OBJECT && strcmp(member->key, "args") == 0) {
            take_members(member, true, fields);
        } else if (member->kind == PR_JSON_STRING || member->kind == PR_JSON_NUMBER) {
            Field field = field_of(word_at(key), is_argument);
            fields->present |= 1U << field;
            fields->texts[field] = pr_text_of(member->text);
        }
    }
}

/* Parses `line` without any comma that stands right before a closing brace. */
static PrJson *parse_mended(PrText line)
{
    char *mended = pr_allocate(line.size + 1, 1);
    size_t size = 0;
    bool is_quoted = false;
    bool is_escaped = false;
    for (size_t i = 0; i < line.size; i++) {
        char c = line.data[i];
        if (c == '}' && !is_quoted && size > 0 && mended[size - 1] == ',') {
            size--;
        }
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        mended[size++] = c;
    }
    PrError ignored;
    PrJson *tree = pr_json_parse((PrText){mended, size}, NULL, &ignored);
    free(mended);
    return tree;
}

PrJson *fields_parse(PrText line, Fields *fields)
{
    line.size -= pr_text_ends(line, ",");
    PrJson *tree = pr_text_starts(line, "{") ? parse_mended(line) : NULL;
    if (tree != NULL) {
        fields->present = 0;
        take_members(tree, false, fields);
    }
    return tree;
}
