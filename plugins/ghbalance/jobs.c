#include "ghbalance/jobs.h"

#include <stdlib.h>

Job job_unknown(void)
{
    return (Job){
        .run = {.number = PR_NULL_INT, .pull_request = PR_NULL_INT, .created = PR_NULL_INT},
        .id = PR_NULL_INT,
        .carried_id = PR_NULL_INT,
        .run_attempt = PR_NULL_INT,
        .shard = PR_NULL_INT,
        .created = PR_NULL_INT,
        .started = PR_NULL_INT,
        .completed = PR_NULL_INT,
    };
}

size_t history_add_job(History *history, const Job *job)
{
    history->jobs = pr_array_append(history->jobs, history->job_count, sizeof *job);
    history->jobs[history->job_count] = *job;
    return history->job_count++;
}

void history_add_attempt(History *history, size_t job, Attempt attempt)
{
    bool is_test = attempt.level == LEVEL_TEST;
    Attempt **list = is_test ? &history->attempts : &history->parts;
    size_t *count = is_test ? &history->attempt_count : &history->part_count;
    attempt.job = job;
    *list = pr_array_append(*list, *count, sizeof attempt);
    (*list)[(*count)++] = attempt;
}

void history_release(History *history)
{
    free(history->jobs);
    free(history->attempts);
    free(history->parts);
}

int job_compare_age(const Job *a, const Job *b)
{
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a, b);
}

bool attempt_went_wrong(const Attempt *attempt)
{
    return attempt->outcome == OUTCOME_FAILED || attempt->outcome == OUTCOME_TIMED_OUT;
}

const char *test_short_name(const char *name)
{
    const char *start = name;
    /* Slashes in a pytest id's parameters are no part of its path. */
    for (const char *at = name; *at != '\0' && !(at[0] == ':' && at[1] == ':'); at++) {
        if (*at == '/' || *at == '\\') {
            start = at + 1;
        }
    }
    return start;
}

const char *short_commit(const char *commit)
{
    return commit != NULL ? pr_intern_format("%.8s", commit) : NULL;
}

const char *outcome_name(Outcome outcome)
{
    static const char *const NAMES[OUTCOME_COUNT] = {"passed", "failed", "timed_out", "skipped"};
    return NAMES[outcome];
}

bool outcome_parse(PrText word, Outcome *outcome)
{
    static const char *const WORDS[OUTCOME_COUNT] = {
        [OUTCOME_PASSED] = "pass passed ok success succeeded true 1 xpass xfail ✓ ✔",
        [OUTCOME_FAILED] = "fail failed failure error false 0 retry retried rerun ✗ ✘",
        [OUTCOME_TIMED_OUT] = "timeout timed_out timedout",
        [OUTCOME_SKIPPED] = "skip skipped ignored disabled cancelled notrun not_run suppressed "
                            "pending todo",
    };
    for (size_t i = 0; i < OUTCOME_COUNT; i++) {
        for (PrText rest = pr_text_of(WORDS[i]); rest.size > 0;) {
            PrText known = pr_text_cut(&rest, ' ');
            if (pr_text_equal_any_case(known, word)) {
                *outcome = (Outcome)i;
                return true;
            }
        }
    }
    return false;
}
