/* A service's settings, and the connections kept open to it. */
#ifndef HTTP_CLIENT_H
#define HTTP_CLIENT_H

#include "base/memory.h"
#include "http/address.h"
#include "http/libcurl.h"

#include <perfreport/http.h>
#include <pthread.h>

struct PrHttpClient {
    PrHttpService service; /* with defaults filled in, and its url without a final slash */
    Address address;
    double time_scale;
    double wait_scale;
    PrArena arena;
    pthread_mutex_t lock; /* guards what follows */
    CURL **idle;
    size_t idle_count;
    size_t idle_capacity;
};

/* The contracts of these are those of PrHttpApi. */
PrHttpClient *http_open(const PrSettings *settings, const PrHttpService *service, PrError *error);
void http_close(PrHttpClient *client);

/* A handle with no options set, for this thread alone until it is given back. */
CURL *client_borrow(PrHttpClient *client);
void client_give_back(PrHttpClient *client, CURL *handle);

/* Whether `text` can be a header's name, or a method. */
bool http_is_token(const char *text);
/* Refuses names and values that could end their line and start another. Accepts NULL. */
bool http_check_headers(const char *const *headers, PrError *error);

#endif
