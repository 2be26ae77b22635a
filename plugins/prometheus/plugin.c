/* Prometheus metrics, from a server or from saved scrapes. */
#include "prometheus/scrapes.h"
#include "prometheus/server.h"
#include "prometheus/slices.h"
#include "prometheus/tables.h"

static const unsigned char REPORT[] = {
#include "plugins/prometheus/report.conf.inc"
};

enum { DAY_SECONDS = 86400 };

static const PrOption OPTIONS[] = {
    {.name = "url", .help = "The server's base address, such as http://localhost:9090."},
    {.name = "query",
     .type = PR_OPTION_LINES,
     .help = "PromQL, or 'name: PromQL'. May be repeated."},
    {.name = "range",
     .type = PR_OPTION_DURATION,
     .fallback = "1h",
     .min = 0.001,
     .max = 3650.0 * DAY_SECONDS,
     .help = "How far back to ask, if the report has no period."},
    {.name = "step",
     .type = PR_OPTION_DURATION,
     .min = 0.001,
     .max = 7 * DAY_SECONDS,
     .help = "The time between points; by default a multiple of 15s that gives up to 1,000."},
    {.name = "raw",
     .type = PR_OPTION_FLAG,
     .help = "Fetch the stored samples at their own times. Each query must be a selector."},
    {.name = "token", .environment = "PROMETHEUS_TOKEN", .secret = true, .help = "A bearer token."},
    {.name = "user", .help = "For basic authentication."},
    {.name = "password",
     .environment = "PROMETHEUS_PASSWORD",
     .secret = true,
     .help = "Goes with 'user'."},
    {.name = "query_timeout",
     .type = PR_OPTION_DURATION,
     .fallback = "130s",
     .min = 1,
     .max = DAY_SECONDS,
     .help = "The longest wait for one request."},
    {.name = "keep_labels",
     .type = PR_OPTION_LIST,
     .help = "Labels that get a column of their own in samples."},
    {.name = "stopped_after",
     .type = PR_OPTION_DURATION,
     .fallback = "10min",
     .max = 3650.0 * DAY_SECONDS,
     .help = "A node's metrics have stopped if they end this long before those of other nodes."},
    {.name = "max_charts",
     .type = PR_OPTION_INTEGER,
     .fallback = "12",
     .min = 0,
     .max = 500,
     .help = "How many metrics the default report draws."},
    {0},
};

static bool collect(Collection *collection, PrError *error)
{
    size_t path_count = 0;
    size_t query_count = 0;
    pr_paths(collection->source, &path_count);
    pr_option_list(collection->source, "query", &query_count);
    bool has_url = pr_option_text(collection->source, "url") != NULL;
    if (path_count > 0 && !has_url && query_count == 0) {
        return scrapes_read(collection, error);
    }
    if (path_count == 0 && has_url && query_count > 0) {
        return server_read(collection, error);
    }
    return pr_fail(error, "give either the 'path' of saved scrapes, or a server's 'url' "
                          "and at least one 'query'");
}

static bool write_tables(Collection *collection, PrError *error)
{
    collection_sort(collection);
    slices_mark_repeats(collection);
    if (!tables_write_samples(collection, error)) {
        return false;
    }
    tables_write_series(collection);
    tables_write_faults(collection);
    tables_write_silences(collection);
    if (pr_table_is_wanted(collection->source, "histograms")) {
        tables_write_histograms(collection);
    }
    if (pr_table_is_wanted(collection->source, "trends")) {
        tables_write_trends(collection);
    }
    return true;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    Collection collection = {.source = source};
    bool ok = collect(&collection, error) && write_tables(&collection, error);
    collection_release(&collection);
    return ok;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "prometheus",
    .summary = "Prometheus metrics, from range queries or saved scrapes; knows DCGM and vLLM",
    .options = OPTIONS,
    .tables = PROMETHEUS_TABLES,
    .probe = scrapes_probe,
    .read = read_source,
    .report = (const char *)REPORT,
};
