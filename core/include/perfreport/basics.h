/* Memory, text and threads. Part of <perfreport/plugin.h>.
 *
 * These calls may be made from any thread, on objects that no other thread is changing.
 * Allocation never returns NULL: without memory the process ends with a message and status 1. */
#ifndef PERFREPORT_BASICS_H
#define PERFREPORT_BASICS_H

#include "types.h"

#include <stdarg.h>

/* Many allocations released together. Start from all zeros. For one thread at a time. */
typedef struct PrArena {
    struct PrArenaBlock *newest;
} PrArena;

/* Whatever these return is released with free(), unless it lies in an arena. */
typedef struct PrMemoryApi {
    /* `count` zeroed items. */
    void *(*allocate)(size_t count, size_t size);
    /* Returns `items`, perhaps moved, with a zeroed item at index `count`. The array must have
     * been made by this call alone, from NULL:  a = append(a, n, sizeof *a); a[n++] = x; */
    void *(*append)(void *items, size_t count, size_t size);
    /* Returns `items`, perhaps moved, with room for `needed`. New items are zeroed. */
    void *(*reserve)(void *items, size_t *capacity, size_t needed, size_t size);
    /* A NUL-terminated copy. */
    char *(*copy)(PrText text);
    char *(*format)(const char *format, ...)PR_PRINTF(1, 2);

    /* `allocate`, `append` and `copy` in an arena. Since revision 2. */
    void *(*arena_allocate)(PrArena *arena, size_t count, size_t size);
    void *(*arena_append)(PrArena *arena, void *items, size_t count, size_t size);
    char *(*arena_copy)(PrArena *arena, PrText text);
    void (*arena_release)(PrArena *arena);
} PrMemoryApi;

/* Numbers distinct byte strings 0, 1, 2... in order of first sight; index arrays with those. */
typedef struct PrDict PrDict;

#define PR_NOT_FOUND SIZE_MAX

typedef struct PrDictApi {
    PrDict *(*create)(void);
    void (*destroy)(PrDict *dict); /* accepts NULL */
    /* The key's number; the key is copied. It was new if this equals the count before the call. */
    size_t (*add)(PrDict *dict, PrText key);
    /* The key's number, or PR_NOT_FOUND. */
    size_t (*find)(const PrDict *dict, PrText key);
    /* NUL-terminated, and valid until the dictionary is destroyed. */
    PrText (*key)(const PrDict *dict, size_t number);
    size_t (*count)(const PrDict *dict);
} PrDictApi;

/* Ways to keep text from being read as anything else. Each also repairs invalid UTF-8. */
typedef enum PrQuoting {
    PR_QUOTE_JSON,     /* a JSON string, quotes included */
    PR_QUOTE_CSV,      /* one cell, quoted if need be, that no spreadsheet takes for a formula */
    PR_QUOTE_MARKDOWN, /* inline text, also inside a table cell */
    PR_QUOTE_HTML,     /* element text or a quoted attribute */
    PR_QUOTE_URL,      /* one path segment or query value; the bytes are kept as they are */
    PR_QUOTE_TERMINAL, /* one line without control codes */
    PR_QUOTE_FILE_NAME /* one path component that is neither hidden nor empty */
} PrQuoting;

typedef struct PrTextApi {
    /* The one lasting copy of this text: equal texts give equal pointers. Invalid UTF-8 and NUL
     * become U+FFFD. It takes a lock, so remember the result on a hot path. */
    const char *(*intern)(PrText text);
    void (*append)(PrBuffer *buffer, PrText text);
    void (*append_format)(PrBuffer *buffer, const char *format, ...) PR_PRINTF(2, 3);
    void (*append_quoted)(PrBuffer *buffer, PrText text, PrQuoting quoting);
    /* A figure for a sentence: "1.4 GiB", "2 min 5 s", "12,500". Interned. `unit` may be NULL. */
    const char *(*figure)(double value, const char *unit);
    /* Fills `error` and returns false. */
    bool (*fail)(PrError *error, const char *format, ...) PR_PRINTF(2, 3);
    /* `intern` for a string, of which NULL stays NULL, and for what printf would write. */
    const char *(*intern_string)(const char *text);
    const char *(*intern_format)(const char *format, ...)PR_PRINTF(1, 2);
    /* How many LFs the text has. */
    int64_t (*count_lines)(PrText text);
    /* Since revision 2. */
    void (*append_vformat)(PrBuffer *buffer, const char *format, va_list arguments) PR_PRINTF(2, 0);
    /* `intern` for a file's path, whose bytes are kept as they are. */
    const char *(*intern_path)(PrText path);
} PrTextApi;

/* One step for item number `item`. `worker` is below the worker count and belongs to the calling
 * thread from an item's first step to its last, so it can index scratch space. */
typedef bool (*PrStep)(void *context, size_t item, size_t worker, PrError *error);

typedef struct PrWorkersApi {
    /* How many workers `run` may use (-j). */
    size_t (*count)(void);
    /* Calls `work` for items 0 to count - 1 on several threads, then, for each, `deliver` (may be
     * NULL) in item order and one at a time. Stops with the error of the lowest item that fails.
     * Inside another `run` it uses the calling thread alone, as worker 0. */
    bool (*run)(size_t count, PrStep work, PrStep deliver, void *context, PrError *error);
} PrWorkersApi;

#endif
