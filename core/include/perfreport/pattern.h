/* PCRE2 patterns over bytes. Part of <perfreport/plugin.h>.
 *
 * The subject need not be valid UTF-8; `.` is one byte. LF, CRLF and CR all end a line. Searching
 * a whole buffer is much faster than searching each of its lines. */
#ifndef PERFREPORT_PATTERN_H
#define PERFREPORT_PATTERN_H

#include "basics.h"

/* A compiled pattern. Threads may share one. */
typedef struct PrPattern PrPattern;

/* The state of a search with one pattern, for one thread at a time. */
typedef struct PrMatcher PrMatcher;

typedef enum PrPatternFlag {
    PR_PATTERN_IGNORE_CASE = 1, /* of ASCII letters */
    PR_PATTERN_LINES = 2,       /* ^ and $ match at every line */
    PR_PATTERN_WHOLE = 4,       /* the match must run from the offset to the subject's end */
    /* For what users type. If the expression has UTF-8 beyond ASCII, as in µ? or [✓✗], it matches
     * characters, and no invalid byte. */
    PR_PATTERN_CHARACTERS = 8
} PrPatternFlag;

typedef enum PrMatch {
    PR_MATCH_NONE,
    PR_MATCH_FOUND,
    PR_MATCH_FAILED /* the search hit a limit, so the answer is unknown; see the error */
} PrMatch;

typedef struct PrPatternApi {
    /* `flags` is a sum of PrPatternFlag. NULL on failure; the error says what is wrong where. */
    PrPattern *(*compile)(const char *expression, unsigned flags, PrError *error);
    /* After its matchers. Accepts NULL. */
    void (*destroy)(PrPattern *pattern);
    /* Groups are numbered from 1 up to this count; 0 is the whole match. */
    size_t (*group_count)(const PrPattern *pattern);
    /* NULL if that group has no name. It lasts as long as the pattern. */
    const char *(*group_name)(const PrPattern *pattern, size_t group);
    /* The number of the group with this name, or PR_NOT_FOUND. */
    size_t (*group_number)(const PrPattern *pattern, const char *name);

    PrMatcher *(*matcher_create)(const PrPattern *pattern);
    void (*matcher_destroy)(PrMatcher *matcher); /* accepts NULL */
    /* Finds the first match at or after *offset, and moves *offset past it (a byte further if it
     * is empty), so that calling again finds the next. A NULL `offset` searches from the start. */
    PrMatch (*find)(PrMatcher *matcher, PrText subject, size_t *offset, PrError *error);
    /* A group of the match just found, as a view into the subject. Its data is NULL if the group
     * took no part in the match, or `group` is PR_NOT_FOUND. */
    PrText (*group)(const PrMatcher *matcher, size_t group);
} PrPatternApi;

#endif
