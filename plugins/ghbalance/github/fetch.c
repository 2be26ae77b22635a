/* Works run by run, newest first, so that whatever a rate limit cuts off is the oldest. */
#include "ghbalance/github/fetch.h"

#include "ghbalance/github/job_log.h"
#include "ghbalance/github/pages.h"
#include "ghbalance/github/reruns.h"
#include "ghbalance/github/runs.h"

#include <stdlib.h>

typedef struct Fetch {
    History *history;
    Names *names;
    const LogRules *rules;
    Api api;
    RunList list;
    const Run *run;   /* the one at hand */
    size_t first_job; /* its first in the history */
    size_t connections;
    JobLog *logs; /* for each connection */
    size_t runs_missed;
    size_t runs_in_part; /* repeated ones, of which the cache has only one attempt */
    size_t logs_in_state[LOG_STATE_COUNT];
} Fetch;

static bool take_job(void *context, const PrJson *object)
{
    Fetch *fetch = context;
    Job job = objects_job(object, fetch->run);
    if (job.name != NULL && !pr_text_is(pr_text_of(job.conclusion), "skipped") &&
        names_want_job(fetch->names, job.name)) {
        history_add_job(fetch->history, &job);
    }
    return true;
}

static Answer walk_jobs(Fetch *fetch, const ListedRun *listed, bool of_all_attempts, PrError *error)
{
    Listing listing = {
        .url = pr_intern_format("/repos/%s/actions/runs/%lld/jobs?per_page=100%s",
                                fetch->api.repository, (long long)listed->id,
                                of_all_attempts ? "&filter=all" : ""),
        .member = "jobs",
        .shelf = SHELF_JOB_PAGES,
        .state = listed->state,
        .seen = pr_dict_create(),
        .take = take_job,
        .context = fetch,
    };
    fetch->history->job_count = fetch->first_job;
    Answer answer = pages_walk(&fetch->api, &listing, error);
    pr_dict_destroy(listing.seen);
    return answer;
}

static bool list_jobs(Fetch *fetch, const ListedRun *listed, PrError *error)
{
    History *history = fetch->history;
    bool is_repeated = listed->attempts > 1;
    fetch->run = &listed->run;
    fetch->first_job = history->job_count;
    Answer answer = walk_jobs(fetch, listed, is_repeated, error);
    if (is_repeated && answer == ANSWER_MISSED && fetch->api.client == NULL) {
        answer = walk_jobs(fetch, listed, false, error);
        fetch->runs_in_part += answer == ANSWER_OK;
    } else if (is_repeated && history->job_count > fetch->first_job) {
        history->job_count =
            fetch->first_job + reruns_drop_carried(history->jobs + fetch->first_job,
                                                   history->job_count - fetch->first_job);
    }
    if (answer == ANSWER_GONE) {
        answer = api_miss(&fetch->api, error);
    }
    if (answer == ANSWER_MISSED) {
        /* Some of a run's shards would pass for all of them. */
        history->job_count = fetch->first_job;
        fetch->runs_missed++;
    }
    return answer != ANSWER_REFUSED;
}

static bool get_log(void *context, size_t item, size_t worker, PrError *error)
{
    Fetch *fetch = context;
    const Job *job = &fetch->history->jobs[fetch->first_job + item];
    JobLog *log = &fetch->logs[worker];
    if (job->log == LOG_NONE) {
        return true;
    }
    results_release(&log->results);
    *log = job_log_get(&fetch->api, fetch->rules, job, error);
    return log->answer != ANSWER_REFUSED;
}

static bool deliver_log(void *context, size_t item, size_t worker, PrError *error)
{
    Fetch *fetch = context;
    History *history = fetch->history;
    Job *job = &history->jobs[fetch->first_job + item];
    const JobLog *log = &fetch->logs[worker];
    (void)error;
    if (job->log != LOG_NONE && log->answer == ANSWER_OK) {
        job->log = LOG_READ;
        pr_count_file(history->source, log->place, log->size);
        results_deliver(&log->results, history, fetch->first_job + item, log->place);
    } else if (job->log != LOG_NONE && log->answer == ANSWER_GONE) {
        job->log = pr_text_is(pr_text_of(job->conclusion), "cancelled") ? LOG_NONE : LOG_GONE;
    }
    fetch->logs_in_state[job->log]++;
    return true;
}

static bool fetch_runs(Fetch *fetch, PrError *error)
{
    for (size_t i = 0; i < fetch->list.count; i++) {
        const ListedRun *listed = &fetch->list.runs[i];
        pr_progress(fetch->history->source, "Fetching runs", (int64_t)i,
                    (int64_t)fetch->list.count);
        if (names_want_workflow(fetch->names, listed->run.workflow) &&
            (!list_jobs(fetch, listed, error) ||
             !pr_http_overlap(fetch->connections, fetch->history->job_count - fetch->first_job,
                              get_log, deliver_log, fetch, error))) {
            return false;
        }
    }
    return true;
}

static const char *describe_misses(const Fetch *fetch)
{
    const char *halt = fetch->api.halt;
    size_t logs = fetch->logs_in_state[LOG_NOT_FETCHED];
    const char *parts[] = {
        logs > 0 ? pr_counted((int64_t)logs, "job log") : NULL,
        fetch->runs_missed > 0
            ? pr_intern_format("the jobs of %s", pr_counted((int64_t)fetch->runs_missed, "run"))
            : NULL,
        fetch->list.is_cut ? "the list of older runs" : NULL,
    };
    size_t count = 0;
    for (size_t i = 0; i < PR_COUNT(parts); i++) {
        parts[count] = parts[i];
        count += parts[i] != NULL;
    }
    return count == 0 ? NULL
                      : pr_intern_format("Could not fetch %s: %s.", pr_listed(parts, count, count),
                                         halt != NULL ? halt : fetch->api.first_miss);
}

static void add_shortfall(Fetch *fetch, Shortfall kind, const char *sentence)
{
    fetch->history->shortfalls[kind] = sentence;
    pr_note(fetch->history->source, PR_WARNING, NULL, 0, "%s", sentence);
}

static bool state_shortfalls(Fetch *fetch, PrError *error)
{
    const char *misses = describe_misses(fetch);
    size_t read = fetch->logs_in_state[LOG_READ];
    size_t gone = fetch->logs_in_state[LOG_GONE];
    if (misses != NULL && read == 0) {
        return pr_fail(error, "%s", misses);
    }
    if (gone > 0 && read == 0 && !fetch->api.has_token) {
        return pr_fail(error, "GitHub gives no logs without a token; set GITHUB_TOKEN");
    }
    if (misses != NULL) {
        add_shortfall(fetch, SHORTFALL_MISSED, misses);
    }
    if (gone > 0) {
        add_shortfall(fetch, SHORTFALL_GONE,
                      pr_intern_format("%zu of %s had expired or been deleted.", gone,
                                       pr_counted((int64_t)(read + gone), "job log")));
    }
    if (fetch->runs_in_part > 0) {
        add_shortfall(fetch, SHORTFALL_ATTEMPTS,
                      pr_intern_format("The cache has only one attempt of %s.",
                                       pr_counted((int64_t)fetch->runs_in_part, "repeated run")));
    }
    if (fetch->list.is_limited) {
        add_shortfall(fetch, SHORTFALL_LIMITED,
                      "The limit on runs was reached, so the start of the period is missing.");
    }
    return true;
}

bool github_fetch(History *history, Names *names, const LogRules *rules, PrError *error)
{
    Fetch fetch = {.history = history, .names = names, .rules = rules};
    fetch.connections = (size_t)pr_option_number(history->source, "connections");
    fetch.logs = pr_allocate(fetch.connections, sizeof(JobLog));
    for (size_t i = 0; i < fetch.connections; i++) {
        fetch.logs[i].results = results_empty();
    }
    bool ok = api_open(&fetch.api, history->source, error) &&
              runs_list(&fetch.api, &fetch.list, error) && fetch_runs(&fetch, error) &&
              state_shortfalls(&fetch, error);
    for (size_t i = 0; i < fetch.connections; i++) {
        results_release(&fetch.logs[i].results);
    }
    free(fetch.logs);
    free(fetch.list.runs);
    api_close(&fetch.api);
    return ok;
}
