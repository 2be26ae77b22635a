/* Plain values shared by perfreport and its plugins. Part of <perfreport/plugin.h>. */
#ifndef PERFREPORT_TYPES_H
#define PERFREPORT_TYPES_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
#define PR_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#define PR_EXPORT __attribute__((visibility("default")))
#else
#define PR_PRINTF(format_index, first)
#define PR_EXPORT
#endif

#define PR_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Borrowed bytes: not NUL-terminated, and not always valid UTF-8. */
typedef struct PrText {
    const char *data;
    size_t size;
} PrText;

/* Growing bytes. Start from all zeros. Once set, data is NUL-terminated; release it with free(). */
typedef struct PrBuffer {
    char *data;
    size_t size;
    size_t capacity;
} PrBuffer;

#define PR_ERROR_SIZE 1023

/* Failures that a caller may handle apart. Any other is PR_ERROR_GENERAL. */
typedef enum PrErrorKind {
    PR_ERROR_GENERAL,
    PR_ERROR_UNKNOWN_COLUMN,
    PR_ERROR_FORBIDDEN,
    PR_ERROR_NOT_LOADED /* a plugin, which the message names */
} PrErrorKind;

/* Why a call failed, as "FILE:LINE: cause; cure". The caller owns it; a failing call fills it. */
typedef struct PrError {
    char message[PR_ERROR_SIZE];
    uint8_t kind; /* a PrErrorKind */
} PrError;

/* Nanoseconds since 1970 in UTC, or a span in nanoseconds. */
typedef int64_t PrTime;

#define PR_MILLISECOND INT64_C(1000000)
#define PR_SECOND INT64_C(1000000000)
#define PR_MINUTE (60 * PR_SECOND)
#define PR_HOUR (60 * PR_MINUTE)
#define PR_DAY (24 * PR_HOUR)

/* A time zone. It lives as long as the process; NULL is UTC. */
typedef struct PrZone PrZone;

typedef enum PrType {
    PR_REAL, /* PrValue.real; NaN is null */
    PR_INT,  /* PrValue.integer; PR_NULL_INT is null */
    PR_TIME, /* a PrTime in PrValue.integer; PR_NULL_INT is null */
    PR_BOOL, /* 0 or 1 in PrValue.integer; PR_NULL_INT is null */
    PR_TEXT  /* PrValue.text; NULL is null */
} PrType;

#define PR_NULL_INT INT64_MIN

/* One cell. Its column's type says which member holds it. */
typedef union PrValue {
    int64_t integer;
    double real;
    const char *text;
} PrValue;

typedef enum PrBetter { PR_BETTER_NEITHER, PR_BETTER_HIGHER, PR_BETTER_LOWER } PrBetter;

typedef enum PrRole {
    PR_ROLE_VALUE,
    PR_ROLE_KEY, /* tells series apart; never charted as a value */
    PR_ROLE_TIME /* when the row happened; the report's period selects rows by it */
} PrRole;

typedef struct PrColumn {
    const char *name;
    PrType type;
    const char *label; /* for headings; NULL shows the name */
    const char *unit;  /* "%", "ratio", "s", "ms", "B", "MiB", "B/s", "W", or any text; or NULL */
    PrBetter better;
    PrRole role;
} PrColumn;

typedef enum PrSeverity { PR_INFO, PR_WARNING, PR_CRITICAL } PrSeverity;

/* Something the reader should know or do. */
typedef struct PrFinding {
    PrSeverity severity;
    const char *id;      /* the same on every run that finds the same thing; holds no figure */
    const char *subject; /* what it is about, in a few words */
    const char *message; /* a sentence with the figure in it */
    const char *advice;  /* what to do; may be NULL */
    const char *chart;   /* the chart or table that shows it, by its name in the report; or NULL */
    const char *url;     /* may be NULL */
    double weight;       /* from 0 to 1: larger comes first within a severity */
} PrFinding;

static inline PrText pr_text_of(const char *text)
{
    PrText view = {text, text != NULL ? strlen(text) : 0};
    return view;
}

static inline bool pr_text_is(PrText text, const char *word)
{
    return text.size == strlen(word) && (text.size == 0 || memcmp(text.data, word, text.size) == 0);
}

static inline bool pr_text_starts(PrText text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size && (size == 0 || memcmp(text.data, prefix, size) == 0);
}

static inline bool pr_text_ends(PrText text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size &&
           (size == 0 || memcmp(text.data + text.size - size, suffix, size) == 0);
}

/* `text` without its first `count` bytes, which it must have. */
static inline PrText pr_text_after(PrText text, size_t count)
{
    PrText rest = {text.data + count, text.size - count};
    return rest;
}

static inline bool pr_text_equal(PrText a, PrText b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool pr_text_holds(PrText text, const char *part)
{
    while (text.size > 0 && !pr_text_starts(text, part)) {
        const char *next = (const char *)memchr(text.data + 1, part[0], text.size - 1);
        text = pr_text_after(text, next != NULL ? (size_t)(next - text.data) : text.size);
    }
    return pr_text_starts(text, part);
}

/* This and the calls that ignore case know only ASCII, whatever the locale. */
static inline bool pr_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline int pr_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool pr_text_equal_any_case(PrText a, PrText b)
{
    size_t same = 0;
    while (same < a.size && same < b.size && pr_lower(a.data[same]) == pr_lower(b.data[same])) {
        same++;
    }
    return same == a.size && same == b.size;
}

static inline bool pr_text_ends_any_case(PrText text, PrText suffix)
{
    return text.size >= suffix.size &&
           pr_text_equal_any_case(pr_text_after(text, text.size - suffix.size), suffix);
}

static inline bool pr_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline PrText pr_text_trim(PrText text)
{
    while (text.size > 0 && pr_is_blank(text.data[0])) {
        text = pr_text_after(text, 1);
    }
    while (text.size > 0 && pr_is_blank(text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

/* Removes and returns what precedes the first `separator` in *rest, or all of it. */
static inline PrText pr_text_cut(PrText *rest, char separator)
{
    PrText head = *rest;
    const char *found = NULL;
    if (head.size > 0) {
        found = (const char *)memchr(head.data, separator, head.size);
    }
    if (found == NULL) {
        rest->size = 0;
        return head;
    }
    head.size = (size_t)(found - head.data);
    *rest = pr_text_after(*rest, head.size + 1);
    return head;
}

/* For PR_INT, PR_TIME and PR_BOOL cells. */
static inline PrValue pr_int(int64_t integer)
{
    PrValue value;
    value.integer = integer;
    return value;
}

static inline PrValue pr_real(double real)
{
    PrValue value;
    value.real = real;
    return value;
}

static inline PrValue pr_text(const char *text)
{
    PrValue value = {0};
    value.text = text;
    return value;
}

static inline PrValue pr_null(PrType type)
{
    if (type == PR_REAL) {
        return pr_real((double)NAN);
    }
    return type == PR_TEXT ? pr_text(NULL) : pr_int(PR_NULL_INT);
}

static inline bool pr_is_null(PrType type, PrValue value)
{
    if (type == PR_REAL) {
        return isnan(value.real);
    }
    return type == PR_TEXT ? value.text == NULL : value.integer == PR_NULL_INT;
}

#endif
