/* Requests over HTTP and HTTPS. Part of <perfreport/plugin.h>.
 *
 * A client belongs to one service. Its credentials and headers go to that service's origin (the
 * same scheme, host and port) and nowhere else, wherever redirects or links lead. The usual proxy
 * variables, SSL_CERT_FILE and SSL_CERT_DIR apply. Messages show addresses without their query.
 *
 * For tests, PERFREPORT_HTTP_TIME_SCALE multiplies every wait and time-out: 0.01 turns a second's
 * back-off into 10 ms. PERFREPORT_HTTP_WAIT_SCALE does so for the waits between attempts alone. */
#ifndef PERFREPORT_HTTP_H
#define PERFREPORT_HTTP_H

#include "basics.h"
#include "source.h"

/* Keeps connections open between requests. Several threads may send through it at once. */
typedef struct PrHttpClient PrHttpClient;

typedef enum PrHttpAuth {
    PR_AUTH_NONE,
    PR_AUTH_BEARER, /* `secret` is the token; none is sent if it is NULL or empty */
    PR_AUTH_BASIC,  /* `user` and `secret` */
    PR_AUTH_AWS     /* Signature Version 4 for S3: `user` is the access key; needs `region` */
} PrHttpAuth;

/* Copied by `open`. A number left at 0 takes the default in brackets. */
typedef struct PrHttpService {
    const char *url; /* gives the origin, and is put before request addresses that start with / */
    PrHttpAuth auth;
    const char *user;
    const char *secret;
    const char *region;
    const char *const *headers; /* name, value, ..., NULL; or NULL */
    double connect_seconds;     /* [10] */
    double stall_seconds;       /* with hardly a byte moved [30] */
    double total_seconds;       /* for one attempt [600] */
    double wait_seconds;        /* the most that one request waits between its attempts [330] */
    int attempts;               /* [5]; 1 for requests that are not safe to repeat */
} PrHttpService;

/* Takes the body of a 2xx reply as it arrives. Returning false ends the request with that error. */
typedef struct PrHttpSink {
    void *context;
    /* Called before the body, and again if a new attempt starts it over: drop what came so far. */
    bool (*start)(void *context, PrError *error);
    bool (*write)(void *context, PrText bytes, PrError *error);
} PrHttpSink;

typedef struct PrHttpRequest {
    const char *method;         /* NULL is GET */
    const char *url;            /* whole, or a path from /; already percent-encoded */
    const char *const *headers; /* name, value, ..., NULL; or NULL. For the origin alone */
    PrText body;                /* sent if its data is not NULL */
    int64_t max_bytes;          /* a longer body fails; 0 is 256 MiB, or no limit with a sink */
    const PrHttpSink *sink;     /* NULL keeps the body in the reply */
} PrHttpRequest;

typedef struct PrHttpReply {
    int status;
    PrText body;          /* NUL-terminated; the first 64 KiB if the status is not 2xx */
    const char *place;    /* the last address asked, fit to show in a message */
    bool is_rate_limited; /* it was refused for a rate limit, and waiting did not end that */
    double retry_seconds; /* how long the server asked to be left alone, or 0 */
} PrHttpReply;

typedef struct PrHttpApi {
    /* NULL under --offline, without libcurl, or for a bad address. Nothing is sent yet. */
    PrHttpClient *(*open)(const PrSettings *settings, const PrHttpService *service, PrError *error);
    void (*close)(PrHttpClient *client); /* accepts NULL */

    /* Follows redirects. Tries again, with back-off or when the server says to, after a network
     * fault, a cut reply, a rate limit, 408, 500, 502, 503 or 504. Returns the last whole reply,
     * whatever its status; NULL if there was none. */
    PrHttpReply *(*send)(PrHttpClient *client, const PrHttpRequest *request, PrError *error);
    void (*release)(PrHttpReply *reply); /* accepts NULL */
    /* These two last as long as the reply, and are NULL if it has none. Names match in any case. */
    const char *(*header)(const PrHttpReply *reply, const char *name);
    /* The whole address of the Link with rel="next". */
    const char *(*next_link)(const PrHttpReply *reply);

    /* Like the workers' `run`, for steps that mostly wait: it uses up to `threads` threads however
     * many CPUs there are, and `worker` is below `threads`. */
    bool (*overlap)(size_t threads, size_t count, PrStep work, PrStep deliver, void *context,
                    PrError *error);
} PrHttpApi;

#endif
