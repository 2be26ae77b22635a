/* Requests to GitHub's REST API, and what their failures mean. Any thread may call. */
#ifndef GHBALANCE_GITHUB_API_H
#define GHBALANCE_GITHUB_API_H

#include "ghbalance/github/cache.h"

typedef enum Answer {
    ANSWER_OK,
    ANSWER_GONE,   /* 404 or 410 */
    ANSWER_MISSED, /* not now; a later run may get it */
    ANSWER_REFUSED /* the token will not do, so there is no point in going on */
} Answer;

typedef struct Api {
    PrSource *source;
    const char *repository;
    bool has_token;
    PrHttpClient *client; /* NULL under --offline */
    Cache cache;
    atomic_int misses_in_a_row;
    _Atomic(const char *) first_miss; /* why */
    _Atomic(const char *) halt;       /* why no more requests are sent */
} Api;

/* Close it even if this fails. */
bool api_open(Api *api, PrSource *source, PrError *error);
void api_close(Api *api);

/* Asks for `request`, and says why in `error` unless all is well. The caller releases *reply. */
Answer api_send(Api *api, const PrHttpRequest *request, PrHttpReply **reply, PrError *error);
/* Records why something is missing, and returns ANSWER_MISSED. */
Answer api_miss(Api *api, const PrError *cause);

#endif
