/* What the other sources of a report say. Part of <perfreport/plugin.h>, since revision 2.
 *
 * A plugin that has an option of type PR_OPTION_TABLES reviews other sources, and its `read` is
 * called twice. The first call comes before any other source is read: it fills the plugin's first
 * table, and relates its entities. The second, the review, comes after them all: it fills the other
 * tables and reports the findings. A review must not read files. It is repeated for each report
 * that `each` asks for, on that report's rows alone. */
#ifndef PERFREPORT_ENTITIES_H
#define PERFREPORT_ENTITIES_H

#include "findings.h"

/* A whole table. */
typedef struct PrRows {
    const PrColumn *columns;
    size_t column_count;
    const PrValue *const *values; /* values[column][row]; text is interned */
    size_t row_count;
} PrRows;

/* These hold the rows of all time that pass their source's `filter`. */
typedef struct PrReview {
    PrRows own;           /* the plugin's first table */
    const PrRows *others; /* what the option names, but for tables whose source failed */
    size_t other_count;
} PrReview;

/* What these return lasts until `read` returns. Any thread may call those that only ask. */
typedef struct PrEntitiesApi {
    /* The names, interned, of the entities of `kind` that sources have so far related to `entity`
     * between `start` and `end`, which are 0 for ever. A job gives its nodes, a node its jobs, and
     * through those jobs its users. Do not call it while another thread calls `relate`. */
    const char *const *(*related)(PrSource *source, PrEntity entity, const char *kind, PrTime start,
                                  PrTime end, size_t *count);
    /* NULL unless this call of `read` is the review. */
    const PrReview *(*review)(const PrSource *source);
    /* For a plugin that reviews no other source: says that it can make its other tables and its
     * findings from any part of its first table. The host then asks for a review wherever `filter`
     * or `each` has taken rows away. Without this, it can only take rows from those tables too. */
    void (*offer_review)(PrSource *source);
    /* The longest span around `time`, with both ends, in which no relation of `entity` begins or
     * ends. An end that nothing bounds is INT64_MIN or INT64_MAX. */
    void (*unchanged_span)(PrSource *source, PrEntity entity, PrTime time, PrTime *first,
                           PrTime *last);
} PrEntitiesApi;

#endif
