#include "lib/warehouse/trino/cluster.h"

#include "lib/warehouse/trino/canceller.h"
#include "lib/warehouse/trino/result.h"

#include <stdlib.h>
#include <time.h>

enum {
    STATUS_OK = 200,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    CANCEL_SECONDS = 3,
    STATEMENT_ATTEMPTS = 4
};

static const char STATEMENT_PATH[] = "/v1/statement";

/* Failures of the cluster and not of the SQL, which another attempt may escape. */
static const char *const PASSING_FAILURES[] = {
    "SERVER_STARTING_UP",   "NO_NODES_AVAILABLE",     "QUERY_QUEUE_FULL",
    "REMOTE_HOST_GONE",     "REMOTE_TASK_ERROR",      "REMOTE_TASK_MISMATCH",
    "PAGE_TRANSPORT_ERROR", "PAGE_TRANSPORT_TIMEOUT", "TOO_MANY_REQUESTS_FAILED",
    "SERVER_SHUTTING_DOWN",
};

/* One attempt at a statement. */
typedef struct Attempt {
    Cluster *cluster;
    Result *result;
    PrDict *warnings; /* those already shown */
    char *next;       /* the path of the next page; NULL once the statement has ended */
} Attempt;

static bool is_private(const char *url)
{
    static const char *const STARTS[] = {"https://", "http://127.0.0.1:", "http://localhost:"};
    for (size_t i = 0; i < PR_COUNT(STARTS); i++) {
        if (pr_text_starts(pr_text_of(url), STARTS[i])) {
            return i == 0 || strchr(url, '@') == NULL;
        }
    }
    return false;
}

bool cluster_open(Cluster *cluster, PrError *error)
{
    const PrSource *source = cluster->source;
    const char *user = pr_option_text(source, "trino_user");
    const char *token = pr_option_text(source, "trino_token");
    const char *password = pr_option_text(source, "trino_password");
    cluster->catalog = pr_option_text(source, "trino_catalog");
    /* Without PARAMETRIC_DATETIME, timestamps lose their microseconds. */
    const char *headers[] = {"X-Trino-User",
                             user,
                             "X-Trino-Source",
                             "perfreport",
                             "X-Trino-Time-Zone",
                             "UTC",
                             "X-Trino-Client-Capabilities",
                             "PARAMETRIC_DATETIME",
                             NULL};
    PrHttpService service = {
        .url = pr_option_text(source, "trino_url"),
        .auth = token == NULL && password != NULL ? PR_AUTH_BASIC : PR_AUTH_BEARER,
        .user = user,
        .secret = token != NULL ? token : password,
        .headers = headers,
    };
    if (service.url == NULL) {
        return pr_fail(error, "engine = trino needs trino_url, the coordinator's address");
    }
    if (service.secret != NULL && !is_private(service.url)) {
        return pr_fail(error, "a Trino password or token needs an https:// trino_url");
    }
    cluster->client = pr_http_open(pr_settings(source), &service, error);
    if (cluster->client == NULL) {
        return false;
    }
    service.attempts = 1;
    service.total_seconds = CANCEL_SECONDS;
    cluster->hasty_client = pr_http_open(pr_settings(source), &service, error);
    return cluster->hasty_client != NULL;
}

void cluster_close(Cluster *cluster)
{
    pr_http_close(cluster->client);
    pr_http_close(cluster->hasty_client);
}

static bool explain_status(const PrHttpReply *reply, PrError *error)
{
    bool is_denied = reply->status == STATUS_UNAUTHORIZED || reply->status == STATUS_FORBIDDEN;
    PrText body = reply->body;
    PrText line = pr_text_trim(pr_text_cut(&body, '\n'));
    return pr_fail(error, "Trino at %s answered HTTP %d (%.*s); check %s", reply->place,
                   reply->status, line.size < 200 ? (int)line.size : 200, line.data,
                   is_denied ? "trino_user and its password or token"
                             : "trino_url and the cluster");
}

static void show_progress(const Attempt *attempt, const PrJson *page)
{
    PrSource *source = attempt->cluster->source;
    for (const PrJson *each = pr_json_first(page, "warnings"); each != NULL; each = each->next) {
        const char *message = pr_json_text(each, "message");
        size_t count = pr_dict_count(attempt->warnings);
        if (message != NULL && pr_dict_add(attempt->warnings, pr_text_of(message)) == count) {
            pr_note(source, PR_WARNING, NULL, 0, "Trino says: %s", message);
        }
    }
    const PrJson *stats = pr_json_member(page, "stats");
    int64_t done = pr_json_integer(stats, "completedSplits");
    int64_t total = pr_json_integer(stats, "totalSplits");
    if (done >= 0 && total > 0) {
        pr_progress(source, "Trino", done, total);
    }
}

/* Only the link's path is used, so nothing is ever sent to a host other than trino_url's. */
static bool take_link(Attempt *attempt, const PrJson *page, PrError *error)
{
    const char *link = pr_json_text(page, "nextUri");
    const char *path = link != NULL ? strstr(link, STATEMENT_PATH) : NULL;
    if (link != NULL && path == NULL) {
        return pr_fail(error, "Trino's link to the next page is not under %s", STATEMENT_PATH);
    }
    free(attempt->next);
    attempt->next = path != NULL ? pr_copy(pr_text_of(path)) : NULL;
    return true;
}

/* A failure comes with status 200, on any page. */
static bool read_page(Attempt *attempt, const PrJson *page, PrError *error)
{
    const char *id = pr_json_text(page, "id");
    if (id == NULL) {
        return pr_fail(error, "the reply is not a page of Trino's; check trino_url");
    }
    if (!take_link(attempt, page, error)) {
        return false;
    }
    show_progress(attempt, page);
    const PrJson *failure = pr_json_member(page, "error");
    if (failure != NULL && failure->kind != PR_JSON_NULL) {
        const char *message = pr_json_text(failure, "message");
        const char *name = pr_json_text(failure, "errorName");
        attempt->cluster->failure = pr_intern(pr_text_of(name != NULL ? name : "ERROR"));
        return pr_fail(error, "Trino: %.800s (%s, query %s)",
                       message != NULL ? message : "no reason given", attempt->cluster->failure,
                       id);
    }
    return result_add_page(attempt->result, page, error);
}

static bool fetch_page(Attempt *attempt, const PrHttpRequest *request, PrError *error)
{
    PrHttpReply *reply = pr_http_send(attempt->cluster->client, request, error);
    bool ok = reply != NULL && (reply->status == STATUS_OK || explain_status(reply, error));
    PrJson *page = ok ? pr_json_parse(reply->body, NULL, error) : NULL;
    ok = ok && read_page(attempt, page, error);
    pr_json_release(page);
    pr_http_release(reply);
    return ok;
}

static double steady_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / (double)PR_SECOND;
}

static bool follow(Attempt *attempt, const Request *request, double deadline, PrError *error)
{
    const Cluster *cluster = attempt->cluster;
    const char *headers[] = {"Content-Type",
                             "text/plain; charset=utf-8",
                             "X-Trino-Catalog",
                             cluster->catalog,
                             request->schema != NULL ? "X-Trino-Schema" : NULL,
                             request->schema,
                             NULL};
    PrHttpRequest submit = {"POST", STATEMENT_PATH, headers, .body = pr_text_of(request->sql)};
    Canceller *canceller = canceller_start(cluster->hasty_client);
    bool ok = fetch_page(attempt, &submit, error);
    while (ok && attempt->next != NULL) {
        canceller_aim(canceller, attempt->next);
        ok = steady_seconds() < deadline
                 ? fetch_page(attempt, &(PrHttpRequest){.url = attempt->next}, error)
                 : pr_fail(error, "the query outlasted trino_timeout, and was cancelled");
    }
    canceller_aim(canceller, attempt->next);
    canceller_end(canceller);
    free(attempt->next);
    attempt->next = NULL;
    return ok;
}

static bool may_pass(const char *failure)
{
    for (size_t i = 0; failure != NULL && i < PR_COUNT(PASSING_FAILURES); i++) {
        if (strcmp(failure, PASSING_FAILURES[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* 1, 2, 4... seconds, scaled as the host's own waits are. */
static void back_off(int attempts_made)
{
    double scale = 1;
    pr_parse_number(pr_text_of(getenv("PERFREPORT_HTTP_WAIT_SCALE")), &scale);
    PrTime wait = llround(ldexp(scale, attempts_made - 1) * (double)PR_SECOND);
    nanosleep(&(struct timespec){wait / PR_SECOND, wait % PR_SECOND}, NULL);
}

bool cluster_run(Cluster *cluster, const Request *request, PrError *error)
{
    double deadline = steady_seconds() + pr_option_number(cluster->source, "trino_timeout");
    Result result = {request->result, .receiver = request->receiver};
    Attempt attempt = {cluster, &result, .warnings = pr_dict_create()};
    bool ok = false;
    for (int made = 1;; made++) {
        cluster->failure = NULL;
        ok = follow(&attempt, request, deadline, error);
        /* Rows that the receiver has cannot be taken back. */
        if (ok || result.is_open || !may_pass(cluster->failure) || made == STATEMENT_ATTEMPTS) {
            break;
        }
        pr_note(cluster->source, PR_INFO, NULL, 0, "a query was run again after %s",
                cluster->failure);
        back_off(made);
    }
    ok = ok && result_finish(&result, error);
    result_release(&result);
    pr_dict_destroy(attempt.warnings);
    return ok;
}
