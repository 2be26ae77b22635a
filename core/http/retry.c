#include "http/retry.h"

#include "http/libcurl.h"
#include "http/reply.h"

#include <stdlib.h>
#include <time.h>

enum {
    STATUS_FORBIDDEN = 403,
    STATUS_CONFLICT = 409,
    STATUS_TOO_MANY = 429,
    LONGEST_BACK_OFF_SECONDS = 8,
    SECONDARY_LIMIT_SECONDS = 60,
    /* Servers round the time left down, so asking on the dot can be too early. */
    MARGIN_SECONDS = 1
};

static const int PASSING_STATUSES[] = {408, 500, 502, 503, 504};
static const double JITTER = 0.25;

/* The whole number that `text` starts with; NaN if there is none, or no text. */
static double leading_number(const char *text)
{
    if (text == NULL || text[0] < '0' || text[0] > '9') {
        return NAN;
    }
    return (double)strtoull(text, NULL, 10);
}

static double date_seconds(const char *text)
{
    time_t date = text != NULL ? libcurl.getdate(text, NULL) : -1;
    return date < 0 ? NAN : (double)date;
}

/* By the server's clock where it shows one, since ours may be off. */
static double seconds_until(const PrHttpReply *reply, double epoch_seconds)
{
    double now = date_seconds(http_header(reply, "date"));
    return epoch_seconds - (isnan(now) ? (double)time(NULL) : now);
}

static double retry_after(const PrHttpReply *reply)
{
    const char *text = http_header(reply, "retry-after");
    double seconds = leading_number(text);
    return isnan(seconds) ? seconds_until(reply, date_seconds(text)) : seconds;
}

/* The number after `key` in a header such as:  RateLimit: "api";r=0;t=55 */
static double parameter(const char *header, const char *key)
{
    PrText rest = pr_text_of(header);
    while (rest.size > 0) {
        PrText part = pr_text_trim(pr_text_cut(&rest, ';'));
        if (pr_text_starts(part, key)) {
            return leading_number(part.data + strlen(key));
        }
    }
    return NAN;
}

/* Seconds until a quota that is used up is renewed; NaN if none is used up. */
static double quota_renewal(const PrHttpReply *reply)
{
    const char *limit = http_header(reply, "ratelimit");
    if (parameter(limit, "r=") == 0) {
        return parameter(limit, "t=");
    }
    if (leading_number(http_header(reply, "x-ratelimit-remaining")) == 0) {
        return seconds_until(reply, leading_number(http_header(reply, "x-ratelimit-reset")));
    }
    return NAN;
}

static bool is_passing_fault(const PrHttpReply *reply)
{
    for (size_t i = 0; i < PR_COUNT(PASSING_STATUSES); i++) {
        if (reply->status == PASSING_STATUSES[i]) {
            return true;
        }
    }
    /* S3's answer to the loser of two conditional writes that overlap. */
    return reply->status == STATUS_CONFLICT &&
           strstr(reply->body.data, "ConditionalRequestConflict") != NULL;
}

bool retry_judge(PrHttpReply *reply, int attempt)
{
    bool may_be_limited = reply->status == STATUS_TOO_MANY || reply->status == STATUS_FORBIDDEN;
    if (!may_be_limited && !is_passing_fault(reply)) {
        return false;
    }
    double asked = retry_after(reply);
    if (may_be_limited && isnan(asked)) {
        asked = quota_renewal(reply);
    }
    if (may_be_limited && isnan(asked) && strcasestr(reply->body.data, "secondary rate limit")) {
        asked = ldexp(SECONDARY_LIMIT_SECONDS, attempt - 1);
    }
    if (reply->status == STATUS_FORBIDDEN && isnan(asked)) {
        return false;
    }
    reply->is_rate_limited = may_be_limited;
    reply->retry_seconds = isnan(asked) ? 0 : fmax(asked, 0) + MARGIN_SECONDS;
    return true;
}

double retry_back_off(int attempt)
{
    /* The clock's low digits keep clients that failed together from returning together. */
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double chance = (double)(now.tv_nsec % PR_MILLISECOND) / (double)PR_MILLISECOND;
    return fmin(ldexp(1, attempt - 1), LONGEST_BACK_OFF_SECONDS) * (1 + JITTER * chance);
}
