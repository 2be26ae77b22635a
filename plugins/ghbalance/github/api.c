#include "ghbalance/github/api.h"

#include <ctype.h>

enum {
    STATUS_OK = 200,
    STATUS_NOT_MODIFIED = 304,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_GONE = 410
};
/* Each miss has had its retries, so this many mean that the server is down. */
enum { MISSES_BEFORE_HALT = 8, SIGNED_ADDRESS_TRIES = 3 };

static bool is_name(PrText name)
{
    for (size_t i = 0; i < name.size; i++) {
        if (!isalnum((unsigned char)name.data[i]) && strchr("._-", name.data[i]) == NULL) {
            return false;
        }
    }
    return name.size > 0 && !pr_text_is(name, ".") && !pr_text_is(name, "..");
}

static bool check_repository(const Api *api, PrError *error)
{
    if (api->repository == NULL) {
        return pr_fail(error, "nothing to read: give a path to logs or reports, or "
                              "repo (or GITHUB_REPOSITORY) as OWNER/NAME");
    }
    PrText name = pr_text_of(api->repository);
    PrText owner = pr_text_cut(&name, '/');
    return (is_name(owner) && is_name(name)) ||
           pr_fail(error, "repo is '%s'; expected OWNER/NAME", api->repository);
}

bool api_open(Api *api, PrSource *source, PrError *error)
{
    static const char *const HEADERS[] = {"Accept", "application/vnd.github+json",
                                          "X-GitHub-Api-Version", "2022-11-28", NULL};
    const PrSettings *settings = pr_settings(source);
    PrHttpService service = {
        .url = pr_option_text(source, "api_url"),
        .auth = PR_AUTH_BEARER,
        .secret = pr_option_text(source, "token"),
        .headers = HEADERS,
        /* Zero would mean the host's default. */
        .wait_seconds = fmax(pr_option_number(source, "max_wait"), 1e-3),
    };
    *api = (Api){.source = source, .has_token = service.secret != NULL};
    api->cache = (Cache){.source = source};
    api->repository = pr_option_text(source, "repo");
    if (!check_repository(api, error)) {
        return false;
    }
    if (settings->offline) {
        api->halt = "--offline was given, and the cache does not have it";
    } else if ((api->client = pr_http_open(settings, &service, error)) == NULL) {
        return false;
    }
    cache_open(&api->cache, source, pr_intern_format("%s %s", service.url, api->repository));
    return true;
}

void api_close(Api *api)
{
    pr_http_close(api->client);
    cache_close(&api->cache);
}

static void keep_first(_Atomic(const char *) *place, const char *text)
{
    const char *none = NULL;
    atomic_compare_exchange_strong(place, &none, text);
}

Answer api_miss(Api *api, const PrError *cause)
{
    const char *reason = pr_intern_string(cause->message);
    keep_first(&api->first_miss, reason);
    if (++api->misses_in_a_row >= MISSES_BEFORE_HALT) {
        keep_first(&api->halt, reason);
    }
    return ANSWER_MISSED;
}

/* Logs lie on a storage host, whose complaints are XML and say nothing of the token. */
static bool is_storage_refusal(const PrHttpReply *reply)
{
    return reply != NULL && !reply->is_rate_limited && pr_text_holds(reply->body, "<Error>") &&
           reply->status >= STATUS_BAD_REQUEST && reply->status <= STATUS_FORBIDDEN;
}

static void describe(const PrHttpReply *reply, PrError *error)
{
    PrJson *body = pr_json_parse(reply->body, NULL, error);
    const char *message = pr_json_text(body, "message");
    pr_fail(error, "%s: HTTP %d%s%.200s", reply->place, reply->status, message ? ", " : "",
            message ? message : "");
    pr_json_release(body);
}

static Answer judge_failure(Api *api, const PrHttpReply *reply, PrError *error)
{
    PrError cause;
    describe(reply, &cause);
    *error = cause;
    if (reply->is_rate_limited) {
        pr_fail(error, "GitHub's rate limit was reached%s%s",
                reply->retry_seconds > 0 ? ", and lasts another " : "",
                reply->retry_seconds > 0 ? pr_figure(reply->retry_seconds, "s") : "");
        keep_first(&api->halt, pr_intern_string(error->message));
    } else if (reply->status == STATUS_NOT_FOUND || reply->status == STATUS_GONE) {
        return ANSWER_GONE;
    } else if ((reply->status == STATUS_UNAUTHORIZED || reply->status == STATUS_FORBIDDEN) &&
               !is_storage_refusal(reply)) {
        pr_fail(error, "GitHub refused %s (%s); set GITHUB_TOKEN to one that may read Actions",
                api->has_token ? "the token" : "a request without a token", cause.message);
        return ANSWER_REFUSED;
    }
    return api_miss(api, error);
}

Answer api_send(Api *api, const PrHttpRequest *request, PrHttpReply **reply, PrError *error)
{
    const char *halt = api->halt;
    *reply = NULL;
    if (halt != NULL) {
        pr_fail(error, "%s", halt);
        return api_miss(api, error);
    }
    /* A log's signed address lasts a minute; asking again gives a new one. */
    for (int i = 0; i == 0 || (i < SIGNED_ADDRESS_TRIES && is_storage_refusal(*reply)); i++) {
        pr_http_release(*reply);
        *reply = pr_http_send(api->client, request, error);
    }
    if (*reply == NULL) {
        return api_miss(api, error);
    }
    if ((*reply)->status != STATUS_OK &&
        ((*reply)->status != STATUS_NOT_MODIFIED || request->headers == NULL)) {
        return judge_failure(api, *reply, error);
    }
    api->misses_in_a_row = 0;
    return ANSWER_OK;
}
