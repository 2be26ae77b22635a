#include "input/json_prepare.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"
#include "number/scan.h"

enum {
    ESCAPE_SIZE = 6, /* \uXXXX */
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_RANGE = 0x400,
    SHOWN_BYTES = 24
};

static void keep(PrJsonCursor *cursor, PreparedJson *prepared, size_t size)
{
    buffer_append(&prepared->text, (PrText){cursor->rest.data, size});
    cursor->rest = pr_text_after(cursor->rest, size);
}

static void replace(PrJsonCursor *cursor, PreparedJson *prepared, size_t size, const char *with)
{
    buffer_add(&prepared->text, with);
    cursor->rest = pr_text_after(cursor->rest, size);
}

/* The code of the \uXXXX that starts `text`, or -1. */
static long escaped_code(PrText text)
{
    char digits[ESCAPE_SIZE - 1] = {0};
    if (text.size < ESCAPE_SIZE || !pr_text_starts(text, "\\u")) {
        return -1;
    }
    memcpy(digits, text.data + 2, ESCAPE_SIZE - 2);
    if (strspn(digits, "0123456789abcdefABCDEF") != ESCAPE_SIZE - 2) {
        return -1;
    }
    return strtol(digits, NULL, 16);
}

static bool is_surrogate(long code, long first)
{
    return code >= first && code < first + SURROGATE_RANGE;
}

static bool take_escape(PrJsonCursor *cursor, PreparedJson *prepared, PrError *error)
{
    PrText rest = cursor->rest;
    if (rest.size > 1 && rest.data[1] != '\0' && strchr("\"\\/bfnrt", rest.data[1]) != NULL) {
        keep(cursor, prepared, 2);
        return true;
    }
    long code = escaped_code(rest);
    if (code < 0) {
        return error_set(error, "a string has a malformed escape; a backslash is written \\\\");
    }
    bool is_high = is_surrogate(code, HIGH_SURROGATE);
    if (is_high && is_surrogate(escaped_code(pr_text_after(rest, ESCAPE_SIZE)), LOW_SURROGATE)) {
        keep(cursor, prepared, 2 * ESCAPE_SIZE);
    } else if (code == 0 || is_high || is_surrogate(code, LOW_SURROGATE)) {
        replace(cursor, prepared, ESCAPE_SIZE, "\\ufffd");
    } else {
        keep(cursor, prepared, ESCAPE_SIZE);
    }
    return true;
}

static bool is_plain(char c)
{
    return c != '"' && c != '\\' && c != '\n' && c != '\0';
}

static bool take_string(PrJsonCursor *cursor, PreparedJson *prepared, PrError *error)
{
    for (size_t size = 1;; size = 0) {
        while (size < cursor->rest.size && is_plain(cursor->rest.data[size])) {
            size++;
        }
        if (size < cursor->rest.size && cursor->rest.data[size] == '"') {
            keep(cursor, prepared, size + 1);
            return true;
        }
        keep(cursor, prepared, size);
        if (!pr_text_starts(cursor->rest, "\\")) {
            return error_set(error, "a string is not closed; the text may have been cut short");
        }
        if (!take_escape(cursor, prepared, error)) {
            return false;
        }
    }
}

static bool ends_word(char c)
{
    return pr_is_blank(c) || c == ',' || c == ':' || c == '"' || c == '[' || c == ']' || c == '{' ||
           c == '}';
}

/* A number is whatever it is in any other input, so also the -nan and inf that printf writes. */
static bool take_word(PrJsonCursor *cursor, PreparedJson *prepared, PrError *error)
{
    PrText text = {cursor->rest.data, 1};
    while (text.size < cursor->rest.size && !ends_word(text.data[text.size])) {
        text.size++;
    }
    JsonWord word = {text, PR_JSON_NUMBER, NAN};
    if (pr_text_is(text, "null")) {
        word.kind = PR_JSON_NULL;
    } else if (pr_text_is(text, "true") || pr_text_is(text, "false")) {
        word = (JsonWord){text, PR_JSON_BOOL, text.data[0] == 't'};
    } else if (!scan_number(text, &word.number)) {
        return error_set(error, "expected a JSON value, found '%.*s'",
                         (int)(text.size < SHOWN_BYTES ? text.size : SHOWN_BYTES), text.data);
    }
    prepared->words = mem_append(prepared->words, prepared->word_count, sizeof word);
    prepared->words[prepared->word_count++] = word;
    replace(cursor, prepared, text.size, "null");
    return true;
}

typedef struct Nesting {
    int depth;
    bool after_value;
} Nesting;

static bool take_value_start(PrJsonCursor *cursor, PreparedJson *prepared, Nesting *nesting,
                             PrError *error)
{
    char first = cursor->rest.data[0];
    /* Found here, not left to cJSON, so that one cut line does not swallow all that follow. */
    if (nesting->after_value) {
        return error_set(error, "a comma, colon or closing bracket is missing");
    }
    prepared->value_count++;
    if (first != '{' && first != '[') {
        nesting->after_value = true;
        return (first == '"' ? take_string : take_word)(cursor, prepared, error);
    }
    if (++nesting->depth > PR_JSON_MAX_DEPTH) {
        return error_set(error, "JSON is nested deeper than the limit of %d levels",
                         PR_JSON_MAX_DEPTH);
    }
    keep(cursor, prepared, 1);
    return true;
}

bool json_prepare(PrJsonCursor *cursor, PreparedJson *prepared, PrError *error)
{
    Nesting nesting = {0};
    while (nesting.depth > 0 || !nesting.after_value) {
        if (cursor->rest.size == 0) {
            return error_set(error, "the JSON ends too early; it may have been cut short");
        }
        char next = cursor->rest.data[0];
        bool closes = next == '}' || next == ']';
        if (next == '\n') {
            cursor->line++;
            keep(cursor, prepared, 1);
        } else if (pr_is_blank(next)) {
            cursor->rest = pr_text_after(cursor->rest, 1);
        } else if (nesting.depth > 0 && (closes || next == ',' || next == ':')) {
            nesting.depth -= closes;
            nesting.after_value = closes;
            keep(cursor, prepared, 1);
        } else if (!take_value_start(cursor, prepared, &nesting, error)) {
            return false;
        }
    }
    return true;
}

void json_prepared_release(PreparedJson *prepared)
{
    buffer_release(&prepared->text);
    free(prepared->words);
}
