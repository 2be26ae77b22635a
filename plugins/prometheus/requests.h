/* Asking a server for a span of time, in as many requests as that takes. */
#ifndef PROMETHEUS_REQUESTS_H
#define PROMETHEUS_REQUESTS_H

#include "prometheus/query_reply.h"

enum { MAX_REQUESTS = 1000 };

/* Times are whole milliseconds, as Prometheus's are. Both ends are included. */
typedef struct Span {
    PrTime first;
    PrTime last;
    PrTime step;  /* a millisecond for raw samples */
    PrTime piece; /* from one request's first time to the next one's */
    bool is_raw;
} Span;

/* From the source's options and the report's period. Fails beyond MAX_REQUESTS. */
bool span_plan(const PrSource *source, Span *span, PrError *error);
int64_t span_request_count(Span span);

/* Adds the answer to `promql`, whose series are named as those of `query`. */
bool request_span(PrHttpClient *client, const char *promql, Span span, Query *query,
                  Collection *collection, PrError *error);

/* A query that has been answered as the user wrote it. Further requests may better that answer, but
 * a server need not answer them, or answer them sensibly. */
typedef struct Answered {
    PrHttpClient *client; /* for those requests */
    Span span;
    Query query;
    Collection *collection;
    size_t first_series; /* the query gave those from this one on */
} Answered;

#endif
