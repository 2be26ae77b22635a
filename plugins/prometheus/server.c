#include "prometheus/server.h"

#include "prometheus/exposition.h"
#include "prometheus/markers.h"
#include "prometheus/promql.h"
#include "prometheus/repeats.h"

enum { ATTEMPTS = 3 };

typedef struct Server {
    PrHttpClient *client;
    PrHttpClient *optional; /* for requests that the source can do without, which are tried once */
    Span span;
} Server;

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

static void improve_answer(const Answered *answered)
{
    const char *expression = answered->query.expression;
    bool is_selector = promql_is_selector(expression);
    PrError error;
    if (!(is_selector ? repeats_remove : markers_remove)(answered, &error)) {
        pr_note(answered->collection->source, PR_INFO, NULL, 0,
                "the answer to %.200s could not be checked for %s: %s", expression,
                is_selector ? "series that had stopped" : "DCGM's \"no reading\"", error.message);
    }
}

static bool run_query(Collection *collection, const Server *server, const char *line,
                      PrError *error)
{
    Query query = parse_query(line);
    size_t first_series = collection->count;
    bool ok =
        request_span(server->client, query.expression, server->span, &query, collection, error);
    if (ok && query.point_count == 0) {
        pr_note(collection->source, PR_WARNING, NULL, 0,
                "the query %.200s has no data in this period", query.expression);
    } else if (ok && !server->span.is_raw) {
        improve_answer(
            &(Answered){server->optional, server->span, query, collection, first_series});
    }
    pr_provenance(collection->source, "samples", "query", line);
    pr_dict_destroy(query.warnings);
    return ok;
}

static PrHttpClient *connect_to_server(const PrSource *source, int attempts, PrError *error)
{
    const char *user = pr_option_text(source, "user");
    double seconds = pr_option_number(source, "query_timeout");
    PrHttpService service = {
        .url = pr_option_text(source, "url"),
        .auth = user != NULL ? PR_AUTH_BASIC : PR_AUTH_BEARER,
        .user = user,
        .secret = pr_option_text(source, user != NULL ? "password" : "token"),
        .stall_seconds = seconds,
        .total_seconds = seconds,
        .attempts = attempts,
    };
    return pr_http_open(pr_settings(source), &service, error);
}

bool server_read(Collection *collection, PrError *error)
{
    size_t count = 0;
    const char *const *lines = pr_option_list(collection->source, "query", &count);
    Server server = {0};
    if (span_plan(collection->source, &server.span, error)) {
        server.client = connect_to_server(collection->source, ATTEMPTS, error);
    }
    if (server.client != NULL) {
        server.optional = connect_to_server(collection->source, 1, error);
    }
    bool ok = server.optional != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        ok = run_query(collection, &server, lines[i], error);
    }
    pr_http_close(server.optional);
    pr_http_close(server.client);
    return ok;
}
