/* Requests to an S3 service, with the bucket in the path. */
#ifndef LIB_WAREHOUSE_STORE_S3_H
#define LIB_WAREHOUSE_STORE_S3_H

#include "lib/warehouse/store/s3_xml.h"
#include "lib/warehouse/store/store.h"

typedef struct S3 {
    Store store;
    PrHttpClient *client;
    const char *endpoint;
    const char *bucket;
    const char *prefix; /* empty, or ending in a slash */
} S3;

typedef struct S3Request {
    const char *method;
    const char *key;   /* below the prefix; NULL is the bucket itself */
    const char *query; /* encoded, and sorted by name, as the signature needs; or NULL */
    PrText body;
    bool only_if_new;
    const PrHttpSink *sink;
} S3Request;

typedef struct S3Reply {
    int status;
    bool is_success;
    const char *code; /* S3's name for the error, or NULL */
    const char *etag;
    Xml xml; /* release its items with free() */
} S3Reply;

/* True if there was any reply. Otherwise, and if that is no success, the error says why.
 * Threads may send at once, each with a context of its own. */
bool s3_send(const S3 *s3, Context *context, S3Request request, S3Reply *reply);
/* For a query's value. */
const char *s3_encode(const char *text);
bool s3_get(const S3 *s3, Context *context, const char *key, const PrHttpSink *sink, bool *found);

bool s3_put(Store *store, const char *key, Content *content, bool *taken);
bool s3_localize(Store *store, Listing entries, const char **paths);

#endif
