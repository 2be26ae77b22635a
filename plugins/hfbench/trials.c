#include "hfbench/trials.h"

#include <stdlib.h>

/* What Buildkite, GitHub Actions and GitLab tell a job. */
static const char *const COMMIT_VARIABLES[] = {"BUILDKITE_COMMIT", "GITHUB_SHA", "CI_COMMIT_SHA"};
static const char *const REQUEST_VARIABLES[] = {"BUILDKITE_PULL_REQUEST", "GITHUB_HEAD_REF",
                                                "CI_MERGE_REQUEST_IID"};

typedef struct Trials {
    History *history;
    bool *has_trial; /* for each lineage */
    size_t count;
    size_t off_main;
} Trials;

typedef bool (*Candidacy)(const Run *run, const char *commit);

/* NULL if none of them is set. Buildkite writes "false" for that. */
static const char *first_variable(const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *value = keep_text(getenv(names[i]));
        if (value != NULL && strcmp(value, "false") != 0) {
            return value;
        }
    }
    return NULL;
}

static bool has_commit(const Run *run, const char *commit)
{
    return commit_matches(run->commit, commit);
}

/* A local run of the same commit may be of a working copy with changes. */
static bool is_of_job(const Run *run, const char *commit)
{
    return commit != NULL && run->lane != LANE_LOCAL && commit_matches(run->commit, commit);
}

static bool is_main_or_own(const Run *run, const char *commit)
{
    (void)commit;
    return run->lane == LANE_MAIN || run->is_own;
}

static bool is_any(const Run *run, const char *commit)
{
    (void)run;
    (void)commit;
    return true;
}

/* The newest candidate of each lineage that has no run on trial yet. */
static void try_newest(Trials *trials, Candidacy is_candidate, const char *commit)
{
    for (size_t i = trials->history->run_count; i-- > 0;) {
        Run *run = &trials->history->runs[i];
        if (run->is_reported && !trials->has_trial[run->lineage] && is_candidate(run, commit)) {
            run->is_on_trial = trials->has_trial[run->lineage] = true;
            trials->count++;
            trials->off_main += run->lane != LANE_MAIN;
        }
    }
}

/* Where nothing names the caller, the newest run may be theirs whatever its lane. One that only has
 * another branch's name leaves the main branch on trial too. Other tools' results have no limits
 * that a job could rely on, unless the config sets some. */
static void try_unnamed_caller(Trials *trials, bool has_thresholds)
{
    History *history = trials->history;
    bool *is_settled = pr_allocate(history->lineage_count, sizeof *is_settled);
    for (size_t i = 0; i < history->run_count; i++) {
        const Run *run = &history->runs[i];
        is_settled[run->lineage] |= run->is_own && run->is_reported;
    }
    for (size_t i = history->run_count; i-- > 0;) {
        Run *run = &history->runs[i];
        if (run->is_reported && !is_settled[run->lineage] && run->lane != LANE_MAIN &&
            (run->tool == TOOL_RECORD || has_thresholds)) {
            run->is_on_trial = true;
            trials->has_trial[run->lineage] = !run->is_stray;
            trials->off_main++;
        }
        is_settled[run->lineage] |= run->is_reported;
    }
    free(is_settled);
}

/* A failure does not end because the period has no run. It ends with its benchmark. */
static void try_last_before_period(Trials *trials)
{
    PrTime last_time = PR_NULL_INT;
    for (size_t i = trials->history->run_count; i-- > 0;) {
        Run *run = &trials->history->runs[i];
        last_time = last_time == PR_NULL_INT && run->is_newest ? run->time : last_time;
        run->is_on_trial |=
            run->is_newest && !trials->has_trial[run->lineage] && !is_long_ago(run, last_time);
    }
}

static size_t count_main_runs(const History *history)
{
    size_t count = 0;
    for (size_t i = 0; i < history->run_count; i++) {
        count += history->runs[i].lane == LANE_MAIN;
    }
    return count;
}

static void choose_by_evidence(Analysis *analysis, Trials *trials)
{
    const char *commit = first_variable(COMMIT_VARIABLES, PR_COUNT(COMMIT_VARIABLES));
    analysis->is_ci_job = commit != NULL;
    try_newest(trials, is_of_job, commit);
    if (trials->off_main > 0) {
        return; /* a pull request answers for its own runs alone */
    }
    bool has_job = trials->count > 0;
    size_t main_runs = count_main_runs(trials->history);
    if (commit == NULL) {
        try_unnamed_caller(trials, analysis->options.thresholds.count > 0);
    }
    try_newest(trials, main_runs > 0 ? is_main_or_own : is_any, NULL);
    try_last_before_period(trials);
    analysis->misses_request = !has_job && trials->off_main == 0 &&
                               main_runs < trials->history->run_count &&
                               first_variable(REQUEST_VARIABLES, PR_COUNT(REQUEST_VARIABLES));
}

bool trials_choose(Analysis *analysis, PrError *error)
{
    const char *commit = analysis->options.commit;
    Trials trials = {&analysis->history,
                     .has_trial = pr_allocate(analysis->history.lineage_count, sizeof(bool))};
    if (commit != NULL) {
        try_newest(&trials, has_commit, commit);
    } else {
        choose_by_evidence(analysis, &trials);
    }
    free(trials.has_trial);
    return trials.count > 0 || commit == NULL ||
           pr_fail(error,
                   "commit %s has no run in the days or period reported on, so "
                   "there is nothing to gate",
                   commit);
}
