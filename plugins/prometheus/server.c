#include "prometheus/server.h"

#include "prometheus/exposition.h"
#include "prometheus/own_times.h"
#include "prometheus/promql.h"
#include "prometheus/query_reply.h"

#include <stdlib.h>

enum {
    STEPS_PER_REQUEST = 11000, /* the server's own limit */
    MAX_REQUESTS = 1000,
    DEFAULT_STEPS = 1000,
    ATTEMPTS = 3
};

static const PrTime USUAL_SCRAPE_INTERVAL = 15 * PR_SECOND;
static const PrTime RAW_PIECE = 6 * PR_HOUR;

/* Times are whole milliseconds, as Prometheus's are. Both ends are included. */
typedef struct Span {
    PrTime first;
    PrTime last;
    PrTime step;  /* a millisecond for raw samples */
    PrTime piece; /* from one request's first time to the next one's */
    bool is_raw;
} Span;

static PrTime option_time(const Collection *collection, const char *name)
{
    double seconds = pr_option_number(collection->source, name);
    return isnan(seconds) ? 0 : llround(seconds * 1000) * PR_MILLISECOND;
}

static PrTime whole_milliseconds(PrTime time)
{
    return time - time % PR_MILLISECOND;
}

static bool plan_span(const Collection *collection, Span *span, PrError *error)
{
    const PrPeriod *period = pr_period(collection->source);
    PrTime end = period->is_set && period->end <= period->now ? period->end - 1 : period->now;
    *span = (Span){.last = whole_milliseconds(end),
                   .step = option_time(collection, "step"),
                   .is_raw = pr_option_flag(collection->source, "raw")};
    PrTime start = period->is_set ? whole_milliseconds(period->start)
                                  : span->last - option_time(collection, "range");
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
    return true;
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

/* One query's requests. */
typedef struct Fetch {
    PrHttpClient *client;
    Query query;
    const char *promql; /* as it is sent */
    bool asks_times;
    Span span;
} Fetch;

static bool fetch_own_times(const Fetch *fetch, Span piece, Collection *times, PrError *error)
{
    Query query = {pr_intern_string(OWN_TIMES_METRIC), fetch->query.expression,
                   .warnings = fetch->query.warnings};
    PrHttpReply *reply =
        ask(fetch->client, pr_intern_format("timestamp(%s)", fetch->promql), piece, error);
    bool ok =
        reply != NULL && query_reply_read(times, &query, reply, piece.first, piece.last, error);
    pr_http_release(reply);
    return ok;
}

/* The times come first, so that a sample stored between the two requests is not given a value that
 * it never had. A sample may be older than the piece whose step shows it. */
static bool fetch_piece(Collection *collection, Fetch *fetch, Span piece, PrError *error)
{
    Collection times = {.source = collection->source};
    fetch->query.own_times = &times;
    PrHttpReply *reply = !fetch->asks_times || fetch_own_times(fetch, piece, &times, error)
                             ? ask(fetch->client, fetch->promql, piece, error)
                             : NULL;
    Span wanted = fetch->asks_times ? fetch->span : piece;
    bool ok = reply != NULL &&
              query_reply_read(collection, &fetch->query, reply, wanted.first, wanted.last, error);
    fetch->query.own_times = NULL;
    pr_http_release(reply);
    collection_release(&times);
    return ok;
}

/* timestamp() drops the metric's name, and so fails on two metrics with the same labels. A selector
 * without a name is therefore asked for its last sample within each step. */
static void choose_promql(Fetch *fetch)
{
    const char *written = fetch->query.expression;
    QueryShape shape = promql_shape(written);
    fetch->asks_times = !fetch->span.is_raw && shape == SHAPE_METRIC;
    if (fetch->span.is_raw || shape == SHAPE_METRIC) {
        fetch->promql = written;
    } else if (shape == SHAPE_MATCHERS) {
        /* Before Prometheus 3 a range holds its own start, which belongs to the step before. */
        long long milliseconds = fetch->span.step / PR_MILLISECOND;
        fetch->promql = pr_intern_format("last_over_time(%s[%lldms])", written,
                                         milliseconds - (milliseconds > 1));
    } else {
        fetch->promql = promql_without_markers(written);
    }
}

static bool fetch_all(Collection *collection, Fetch *fetch, PrError *error)
{
    Span span = fetch->span;
    if (fetch->asks_times && fetch->query.step == 0) {
        span.last += span.step - PR_MILLISECOND; /* the newest sample shows at the step after it */
    }
    int64_t pieces = (span.last - span.first) / span.piece + 1;
    if (pieces * (fetch->asks_times ? 2 : 1) > MAX_REQUESTS) {
        return pr_fail(error, "that takes over %d requests; shorten the period%s", MAX_REQUESTS,
                       span.is_raw ? "" : " or widen 'step'");
    }
    bool ok = true;
    for (int64_t i = 0; ok && i < pieces; i++) {
        Span piece = span;
        piece.first += i * span.piece;
        piece.last = i + 1 == pieces ? span.last : piece.first + span.piece - span.step;
        ok = fetch_piece(collection, fetch, piece, error);
    }
    return ok;
}

/* "name: expression". A colon without a blank after it belongs to a metric's name. */
static Query parse_query(const char *line)
{
    PrText text = pr_text_of(line);
    size_t size = exposition_name_size(text);
    Query query = {.warnings = pr_dict_create()};
    if (size > 1 && line[size - 1] == ':' && pr_is_blank(line[size])) {
        query.name = pr_intern((PrText){line, size - 1});
        text = pr_text_after(text, size);
    }
    query.expression = pr_intern(pr_text_trim(text));
    return query;
}

static bool run_query(Collection *collection, PrHttpClient *client, const char *line, Span span,
                      PrError *error)
{
    Fetch fetch = {client, parse_query(line), .span = span};
    fetch.query.step = option_time(collection, "step");
    choose_promql(&fetch);
    bool ok = fetch_all(collection, &fetch, error);
    if (ok && fetch.query.point_count == 0) {
        pr_note(collection->source, PR_WARNING, NULL, 0,
                "the query %.200s has no data in this period", fetch.query.expression);
    }
    pr_provenance(collection->source, "samples", "query", line);
    pr_dict_destroy(fetch.query.warnings);
    return ok;
}

static PrHttpClient *connect_to_server(const Collection *collection, PrError *error)
{
    const PrSource *source = collection->source;
    const char *user = pr_option_text(source, "user");
    double seconds = pr_option_number(source, "query_timeout");
    PrHttpService service = {
        .url = pr_option_text(source, "url"),
        .auth = user != NULL ? PR_AUTH_BASIC : PR_AUTH_BEARER,
        .user = user,
        .secret = pr_option_text(source, user != NULL ? "password" : "token"),
        .stall_seconds = seconds,
        .total_seconds = seconds,
        .attempts = ATTEMPTS,
    };
    return pr_http_open(pr_settings(source), &service, error);
}

bool server_read(Collection *collection, PrError *error)
{
    size_t count = 0;
    const char *const *lines = pr_option_list(collection->source, "query", &count);
    Span span;
    PrHttpClient *client =
        plan_span(collection, &span, error) ? connect_to_server(collection, error) : NULL;
    bool ok = client != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        ok = run_query(collection, client, lines[i], span, error);
    }
    pr_http_close(client);
    return ok;
}
