/* The terms on which a report's figures may enter a time-series store. Text is interned. */
#ifndef DOCUMENT_PUBLISHING_H
#define DOCUMENT_PUBLISHING_H

#include <perfreport/basics.h>

typedef struct MetricLabel {
    const char *name;
    const char *value;
} MetricLabel;

typedef struct Publishing {
    const char *prefix;  /* of every metric's name */
    MetricLabel *labels; /* on every series */
    size_t label_count;
    const char *contract; /* its path; NULL if there is none */
    PrDict *allowed;      /* NULL if any label is */
    PrDict *forbidden;    /* may be NULL */
    int64_t max_series;
} Publishing;

bool publishing_allows(const Publishing *publishing, const char *label);
/* `text` in lower case with underscores, as Prometheus wants its names. Interned. */
const char *publishing_name(const char *text);
void publishing_release(Publishing *publishing);

#endif
