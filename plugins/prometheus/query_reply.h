/* A server's answer to one request. */
#ifndef PROMETHEUS_QUERY_REPLY_H
#define PROMETHEUS_QUERY_REPLY_H

#include "prometheus/series.h"

/* Its text is interned. */
typedef struct Query {
    const char *name; /* NULL if the user gave none */
    const char *expression;
    PrDict *warnings; /* those already shown */
    int64_t point_count;
    bool is_quiet; /* it is not the user's, so nothing is said of its answer */
} Query;

/* Adds the points from `first` to `last`, both included, and notes the server's warnings. */
bool query_reply_read(Collection *collection, Query *query, const PrHttpReply *reply, PrTime first,
                      PrTime last, PrError *error);
/* Whether a file that starts so holds a saved answer to a range query. */
bool query_reply_is_saved(PrText head);
/* A series without a name is called after the file. */
bool query_reply_read_saved(Collection *collection, const PrFile *file, PrError *error);

#endif
