#include "prometheus/requests.h"

#include <stdlib.h>

enum {
    STEPS_PER_REQUEST = 11000, /* the server's own limit */
    DEFAULT_STEPS = 1000
};

static const PrTime USUAL_SCRAPE_INTERVAL = 15 * PR_SECOND;
static const PrTime RAW_PIECE = 6 * PR_HOUR;

static PrTime option_time(const PrSource *source, const char *name)
{
    double seconds = pr_option_number(source, name);
    return isnan(seconds) ? 0 : llround(seconds * 1000) * PR_MILLISECOND;
}

static PrTime whole_milliseconds(PrTime time)
{
    return time - time % PR_MILLISECOND;
}

int64_t span_request_count(Span span)
{
    return (span.last - span.first) / span.piece + 1;
}

bool span_plan(const PrSource *source, Span *span, PrError *error)
{
    const PrPeriod *period = pr_period(source);
    PrTime end = period->is_set && period->end <= period->now ? period->end - 1 : period->now;
    *span = (Span){.last = whole_milliseconds(end),
                   .step = option_time(source, "step"),
                   .is_raw = pr_option_flag(source, "raw")};
    PrTime start = period->is_set ? whole_milliseconds(period->start)
                                  : span->last - option_time(source, "range");
    if (start < 0 || start > span->last) {
        return pr_fail(error, "the period must start between 1970 and now");
    }
    if (span->is_raw) {
        span->step = PR_MILLISECOND;
    } else if (span->step == 0) {
        PrTime intervals = (span->last - start) / DEFAULT_STEPS / USUAL_SCRAPE_INTERVAL;
        span->step = (intervals + 1) * USUAL_SCRAPE_INTERVAL;
    }
    /* The period before is for comparisons. A step still falls on the period's own start. */
    PrTime before =
        period->is_set && period->previous_start > 0 ? start - period->previous_start : 0;
    span->first = start - before / span->step * span->step;
    span->piece = span->is_raw ? RAW_PIECE : span->step * STEPS_PER_REQUEST;
    return span_request_count(*span) <= MAX_REQUESTS ||
           pr_fail(error, "that takes over %d requests; shorten the period%s", MAX_REQUESTS,
                   span->is_raw ? "" : " or widen 'step'");
}

static void add_seconds(PrBuffer *form, const char *name, PrTime time)
{
    pr_append_format(form, "&%s=%lld.%03lld", name, (long long)(time / PR_SECOND),
                     (long long)(time % PR_SECOND / PR_MILLISECOND));
}

static void write_form(const char *promql, Span piece, PrBuffer *form)
{
    pr_append_string(form, "query=");
    pr_append_quoted(form, pr_text_of(promql), PR_QUOTE_URL);
    if (piece.is_raw) {
        /* Releases differ on whether a range holds its own start, so this one begins earlier. */
        long long milliseconds = (piece.last - piece.first) / PR_MILLISECOND + 1;
        pr_append_format(form, "%%5B%lldms%%5D", milliseconds);
        add_seconds(form, "time", piece.last);
    } else {
        add_seconds(form, "start", piece.first);
        add_seconds(form, "end", piece.last);
        pr_append_format(form, "&step=%lldms", (long long)(piece.step / PR_MILLISECOND));
    }
}

/* The caller releases the reply. */
static PrHttpReply *ask(PrHttpClient *client, const char *promql, Span piece, PrError *error)
{
    static const char *const HEADERS[] = {"Content-Type", "application/x-www-form-urlencoded",
                                          NULL};
    PrBuffer form = {0};
    write_form(promql, piece, &form);
    PrHttpRequest request = {.method = "POST",
                             .url = piece.is_raw ? "/api/v1/query" : "/api/v1/query_range",
                             .headers = HEADERS,
                             .body = {form.data, form.size}};
    PrHttpReply *reply = pr_http_send(client, &request, error);
    free(form.data);
    return reply;
}

bool request_span(PrHttpClient *client, const char *promql, Span span, Query *query,
                  Collection *collection, PrError *error)
{
    int64_t count = span_request_count(span);
    bool ok = true;
    for (int64_t i = 0; ok && i < count; i++) {
        Span piece = span;
        piece.first += i * span.piece;
        piece.last = i + 1 == count ? span.last : piece.first + span.piece - span.step;
        PrHttpReply *reply = ask(client, promql, piece, error);
        ok = reply != NULL &&
             query_reply_read(collection, query, reply, piece.first, piece.last, error);
        pr_http_release(reply);
    }
    return ok;
}
