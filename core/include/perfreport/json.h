/* Reading JSON into a small read-only tree. Part of <perfreport/plugin.h>.
 *
 * Any thread may call. To write JSON, append to a PrBuffer and quote with PR_QUOTE_JSON.
 *
 * Beyond the standard, a byte order mark and Python's bare NaN, Infinity and -Infinity are taken.
 * \u0000 and lone surrogates become U+FFFD; other invalid UTF-8 passes through. */
#ifndef PERFREPORT_JSON_H
#define PERFREPORT_JSON_H

#include "types.h"

/* Deeper nesting is refused. */
#define PR_JSON_MAX_DEPTH 200

typedef enum PrJsonKind {
    PR_JSON_NULL,
    PR_JSON_BOOL,
    PR_JSON_NUMBER,
    PR_JSON_STRING,
    PR_JSON_ARRAY,
    PR_JSON_OBJECT
} PrJsonKind;

/* One value. It lasts until its tree's root is released, and does not point into the input. */
typedef struct PrJson {
    PrJsonKind kind;
    const char *key;  /* its name, if it is a member of an object; else NULL */
    const char *text; /* a string's content; a number or a boolean as written; else NULL */
    double number;    /* of a number; 0 or 1 for a boolean; else NaN */
    int64_t integer;  /* exact, for a whole number that fits; 0 or 1; else PR_NULL_INT */
    size_t count;     /* of children */
    const struct PrJson *child; /* the first item or member, in the order written */
    const struct PrJson *next;  /* the next of the same parent */
} PrJson;

/* A place in a text that holds any number of values, as JSON Lines does. Set all three. */
typedef struct PrJsonCursor {
    PrText rest;
    const char *file; /* for messages; may be NULL */
    int64_t line;     /* where `rest` starts, from 1 */
} PrJsonCursor;

/* Where a text stops being JSON, and why. */
typedef struct PrJsonFault {
    int64_t line;
    PrError cause; /* without a place */
} PrJsonFault;

typedef struct PrJsonApi {
    /* The one value that is all of `text`; or NULL, with "FILE:LINE: cause". `file` may be NULL. */
    PrJson *(*parse)(PrText text, const char *file, PrError *error);
    /* Moves past blanks, and comments that start with # or //, so that cursor->line is the next
     * value's. False if none is left. */
    bool (*has_next)(PrJsonCursor *cursor);
    /* The next value. On failure NULL, and the cursor is at the line after the one on which the
     * bad value began, so that a reader of JSON Lines can count it and go on. */
    PrJson *(*next)(PrJsonCursor *cursor, PrError *error);
    /* Frees a tree that `parse` or `next` returned. Accepts NULL. */
    void (*release)(PrJson *root);

    /* The calls below accept a NULL or a non-object `object`, so they can be nested. Keys match
     * exactly, the last of repeated keys wins, and the time taken follows the member count. */
    const PrJson *(*member)(const PrJson *object, const char *key); /* NULL if absent */
    const char *(*text)(const PrJson *object, const char *key);     /* NULL unless a string */
    double (*number)(const PrJson *object, const char *key);        /* NaN unless a number */
    /* PR_NULL_INT unless a whole number that fits. */
    int64_t (*integer)(const PrJson *object, const char *key);
    bool (*flag)(const PrJson *object, const char *key, bool fallback);
    /* The first child of that member, or NULL:  for (x = first(o, "k"); x; x = x->next) */
    const PrJson *(*first)(const PrJson *object, const char *key);

    /* `next`, for a caller that words the message itself. Since revision 2. */
    PrJson *(*next_or_why)(PrJsonCursor *cursor, PrJsonFault *fault);
} PrJsonApi;

#endif
