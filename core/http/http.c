#include "http/http.h"

#include "base/error.h"
#include "base/workers.h"
#include "http/exchange.h"
#include "http/retry.h"
#include "text/log.h"
#include "text/text.h"

#include <errno.h>
#include <time.h>

enum {
    MAX_REDIRECTS = 10,
    STATUS_MOVED = 301,
    STATUS_FOUND = 302,
    STATUS_SEE_OTHER = 303,
    STATUS_MOVED_FOR_NOW = 307,
    STATUS_MOVED_FOR_GOOD = 308,
    /* A wait this long is announced, or the run would seem to hang. */
    NOTICEABLE_SECONDS = 15
};

/* Where a redirect leads, or NULL if the reply is none. */
static const char *redirect_target(const Reply *reply)
{
    switch (reply->shown.status) {
    case STATUS_MOVED:
    case STATUS_FOUND:
    case STATUS_SEE_OTHER:
    case STATUS_MOVED_FOR_NOW:
    case STATUS_MOVED_FOR_GOOD:
        return http_header(&reply->shown, "location");
    default:
        return NULL;
    }
}

/* Replaces *reply by an empty one for the address that it redirects to. */
static bool redirect(Reply **reply, PrHttpRequest *request, PrError *error)
{
    Address target;
    PrError cause;
    if (!address_parse(&target, (*reply)->address.url, redirect_target(*reply), &cause)) {
        return error_set(error, "it redirects to what is %s", cause.message);
    }
    if (address_is_secure(&(*reply)->address) && !address_is_secure(&target)) {
        address_release(&target);
        return error_set(error, "it redirects from https to http, which is not followed");
    }
    if ((*reply)->shown.status == STATUS_SEE_OTHER && !text_equal(request->method, "HEAD")) {
        request->method = "GET";
        request->body = (PrText){NULL, 0};
    }
    http_release(&(*reply)->shown);
    *reply = reply_create(target);
    return true;
}

/* One attempt. *reply starts empty, and ends as that of the last address asked. */
static Outcome follow(PrHttpClient *client, PrHttpRequest request, Reply **reply, PrError *error)
{
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        Outcome outcome = exchange_run(client, &request, *reply, error);
        if (outcome != OUTCOME_REPLY) {
            return outcome;
        }
        log_line(LOG_DEBUG, "%s %s: %d", request.method, (*reply)->shown.place,
                 (*reply)->shown.status);
        if (redirect_target(*reply) == NULL) {
            return OUTCOME_REPLY;
        }
        if (!redirect(reply, &request, error)) {
            return OUTCOME_FAILURE;
        }
    }
    error_set(error, "it passes the limit of %d redirects", MAX_REDIRECTS);
    return OUTCOME_FAILURE;
}

static void wait_after(const PrHttpClient *client, const Reply *reply, const PrError *cause,
                       double seconds)
{
    log_line(seconds >= NOTICEABLE_SECONDS ? LOG_INFO : LOG_DEBUG, "%s: %s; trying again in %.0f s",
             reply->shown.place, cause->message, seconds);
    PrTime span = (PrTime)(seconds * client->wait_scale * (double)PR_SECOND);
    struct timespec left = {.tv_sec = span / PR_SECOND, .tv_nsec = span % PR_SECOND};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

/* Seconds to wait before another attempt, or NaN if none would help. */
static double advised_wait(Outcome outcome, PrHttpReply *reply, int attempt, PrError *cause)
{
    if (outcome == OUTCOME_SETBACK) {
        return retry_back_off(attempt);
    }
    if (outcome == OUTCOME_FAILURE || !retry_judge(reply, attempt)) {
        return NAN;
    }
    error_set(cause, "%sHTTP %d", reply->is_rate_limited ? "rate limit, " : "", reply->status);
    return reply->retry_seconds > 0 ? reply->retry_seconds : retry_back_off(attempt);
}

static PrHttpReply *conclude(Outcome outcome, Reply *reply, int attempts, const PrError *cause,
                             PrError *error)
{
    if (outcome == OUTCOME_REPLY) {
        return &reply->shown;
    }
    if (attempts > 1) {
        error_set(error, "%s: %s (tried %d times)", reply->shown.place, cause->message, attempts);
    } else {
        error_set(error, "%s: %s", reply->shown.place, cause->message);
    }
    http_release(&reply->shown);
    return NULL;
}

/* Each attempt starts from the first address, since a signed one further on may have expired. */
static PrHttpReply *persist(PrHttpClient *client, const PrHttpRequest *request, PrError *error)
{
    double waited = 0;
    for (int attempt = 1;; attempt++) {
        Address address;
        PrError cause;
        if (!address_parse(&address, NULL, request->url, &cause)) {
            error_set(error, "%s: the request is for what is %s", client->address.place,
                      cause.message);
            return NULL;
        }
        Reply *reply = reply_create(address);
        Outcome outcome = follow(client, *request, &reply, &cause);
        double wait = advised_wait(outcome, &reply->shown, attempt, &cause);
        waited += wait;
        if (isnan(wait) || attempt == client->service.attempts ||
            waited > client->service.wait_seconds) {
            return conclude(outcome, reply, attempt, &cause, error);
        }
        wait_after(client, reply, &cause, wait);
        http_release(&reply->shown);
    }
}

PrHttpReply *http_send(PrHttpClient *client, const PrHttpRequest *request, PrError *error)
{
    PrHttpRequest whole = *request;
    whole.method = request->method != NULL ? request->method : "GET";
    if (!http_is_token(whole.method) || request->url == NULL) {
        error_set(error, "a request needs an address, and one word for its method");
        return NULL;
    }
    if (!http_check_headers(request->headers, error)) {
        return NULL;
    }
    char *url = mem_format("%s%s", request->url[0] == '/' ? client->service.url : "", request->url);
    whole.url = url;
    PrHttpReply *reply = persist(client, &whole, error);
    free(url);
    return reply;
}

const PrHttpApi http_api = {
    .open = http_open,
    .close = http_close,
    .send = http_send,
    .release = http_release,
    .header = http_header,
    .next_link = http_next_link,
    .overlap = workers_overlap,
};
