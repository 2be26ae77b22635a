#include "ghbalance/github/job_log.h"

#include "ghbalance/read/go_test.h"
#include "ghbalance/read/log.h"

#include <stdlib.h>

enum { STATUS_GONE = 410 };
/* A log may be missing for a while after its job has ended. */
#define UPLOAD_TIME PR_HOUR

typedef struct Download {
    const LogRules *rules;
    JobLog *log;
    LogReader *reader;
} Download;

/* An entry with such a package, and without HUNG_TESTS_KEY, lacks the Go tests that never ended. */
#define HUNG_TESTS_KEY "hung_tests"

static bool has_failed_package(const Results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        const Attempt *attempt = &results->attempts[i];
        if (attempt->level == LEVEL_PACKAGE && attempt_went_wrong(attempt)) {
            return true;
        }
    }
    return false;
}

static void store(Api *api, const char *key, const JobLog *log)
{
    const Results *results = &log->results;
    PrJsonWriter json = cache_new_entry();
    pr_json_put_text(&json, "log", log->answer == ANSWER_GONE ? "gone" : "read");
    pr_json_put_integer(&json, "skipped", results->skipped);
    pr_json_put_integer(&json, "skipped_line", results->skipped_line);
    pr_json_put_text(&json, "skipped_cause", results->skipped_cause);
    pr_json_open(&json, "attempts", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < results->count; i++) {
        const Attempt *attempt = &results->attempts[i];
        pr_json_open(&json, NULL, '{', PR_JSON_LINE_EACH);
        pr_json_put_text(&json, "test", attempt->written);
        pr_json_put_text(&json, "group", attempt->group);
        pr_json_put_number(&json, "elapsed", attempt->elapsed);
        pr_json_put_number(&json, "estimate", attempt->estimate);
        pr_json_put_text(&json, "outcome", outcome_name(attempt->outcome));
        pr_json_put_integer(&json, "level", attempt->level);
        if (attempt->level == LEVEL_UNNAMED) {
            pr_json_put_integer(&json, "runs", (int64_t)attempt->unnamed.runs);
            pr_json_put_integer(&json, "failed", (int64_t)attempt->unnamed.failed);
        }
        pr_json_close(&json, '}');
    }
    pr_json_close(&json, ']');
    if (has_failed_package(results)) {
        pr_json_put_flag(&json, HUNG_TESTS_KEY, true);
    }
    cache_store(&api->cache, SHELF_LOGS, key, &json);
    free(json.text.data);
}

static bool restore_attempt(Results *results, const PrJson *object)
{
    const char *test = pr_json_text(object, "test");
    int64_t level = pr_json_integer(object, "level");
    if (test == NULL || level < 0 || level >= LEVEL_COUNT) {
        return false;
    }
    Attempt *attempt = results_add(results, pr_text_of(test));
    attempt->group = pr_intern_string(pr_json_text(object, "group"));
    attempt->elapsed = pr_json_number(object, "elapsed");
    attempt->estimate = pr_json_number(object, "estimate");
    attempt->level = (Level)level;
    if (level == LEVEL_UNNAMED) {
        int64_t runs = pr_json_integer(object, "runs");
        int64_t failed = pr_json_integer(object, "failed");
        if (runs < 0 || failed < 0) {
            return false;
        }
        attempt->unnamed = (Unnamed){(size_t)runs, (size_t)failed};
    }
    return (isnan(attempt->elapsed) || is_duration(attempt->elapsed)) &&
           outcome_parse(pr_text_of(pr_json_text(object, "outcome")), &attempt->outcome);
}

static char *key_of(const LogRules *rules, int64_t job_id)
{
    return pr_format("%lld\n%s", (long long)job_id, rules->signature);
}

/* *is_whole says whether the log itself would give no more. */
static bool restore(const Api *api, const LogRules *rules, int64_t job_id, JobLog *log,
                    bool *is_whole)
{
    char *key = key_of(rules, job_id);
    PrJson *entry = cache_load(&api->cache, SHELF_LOGS, key);
    free(key);
    Results *results = &log->results;
    bool ok = pr_json_text(entry, "log") != NULL;
    log->answer =
        pr_text_is(pr_text_of(pr_json_text(entry, "log")), "gone") ? ANSWER_GONE : ANSWER_OK;
    results->skipped_cause = pr_intern_string(pr_json_text(entry, "skipped_cause"));
    if (results->skipped_cause != NULL) {
        results->skipped = pr_json_integer(entry, "skipped");
        results->skipped_line = pr_json_integer(entry, "skipped_line");
    }
    for (const PrJson *item = pr_json_first(entry, "attempts"); ok && item; item = item->next) {
        ok = restore_attempt(results, item);
    }
    go_tests_tell_retries(results);
    *is_whole = ok && (pr_json_flag(entry, HUNG_TESTS_KEY, false) || !has_failed_package(results));
    pr_json_release(entry);
    if (!ok) {
        results_release(results);
    }
    return ok;
}

static bool start_download(void *context, PrError *error)
{
    Download *download = context;
    (void)error;
    log_close(download->reader);
    download->reader = log_open(download->rules, download->log->place);
    download->log->size = 0;
    return true;
}

static bool take_bytes(void *context, PrText bytes, PrError *error)
{
    Download *download = context;
    download->log->size += (int64_t)bytes.size;
    return log_feed(download->reader, bytes, error);
}

/* A 404 may also mean that the log is not there yet, or not for those without a token. */
static bool is_gone_for_good(const Api *api, const PrHttpReply *reply, const Job *job)
{
    PrTime now = pr_period(api->source)->now;
    return reply->status == STATUS_GONE ||
           (api->has_token && job->completed != PR_NULL_INT && job->completed < now - UPLOAD_TIME);
}

/* Returns whether the result is final. */
static bool download_log(Api *api, const LogRules *rules, const Job *job, JobLog *log,
                         PrError *error)
{
    Download download = {rules, log, NULL};
    PrHttpSink sink = {&download, start_download, take_bytes};
    char *url = pr_format("/repos/%s/actions/jobs/%lld/logs", api->repository, (long long)job->id);
    PrHttpReply *reply = NULL;
    log->answer = api_send(api, &(PrHttpRequest){.url = url, .sink = &sink}, &reply, error);
    if (log->answer == ANSWER_OK && download.reader != NULL &&
        !log_finish(download.reader, &log->results, error)) {
        log->answer = api_miss(api, error);
    }
    bool is_final = log->answer == ANSWER_OK ||
                    (log->answer == ANSWER_GONE && is_gone_for_good(api, reply, job));
    pr_http_release(reply);
    log_close(download.reader);
    free(url);
    return is_final;
}

JobLog job_log_get(Api *api, const LogRules *rules, const Job *job, PrError *error)
{
    JobLog log = {.results = results_empty()};
    log.place = job->url ? job->url : pr_intern_format("job %lld", (long long)job->id);
    JobLog cached = log;
    bool is_whole = false;
    bool is_cached = restore(api, rules, job->id, &cached, &is_whole) ||
                     (job->carried_id != PR_NULL_INT &&
                      restore(api, rules, job->carried_id, &cached, &is_whole));
    if (is_whole) {
        return cached;
    }
    bool is_final = download_log(api, rules, job, &log, error);
    if (is_cached && log.answer != ANSWER_OK && log.answer != ANSWER_REFUSED) {
        return cached;
    }
    results_release(&cached.results);
    if (is_final) {
        char *key = key_of(rules, job->id);
        store(api, key, &log);
        free(key);
    }
    return log;
}
