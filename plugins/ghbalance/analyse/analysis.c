#include "ghbalance/analyse/phases.h"

#include <stdlib.h>

static void date_jobs(History *history)
{
    const PrPeriod *period = pr_period(history->source);
    for (size_t i = 0; i < history->job_count; i++) {
        Job *job = &history->jobs[i];
        const PrTime times[] = {job->run.created, job->created, job->started, job->completed};
        job->time = PR_NULL_INT;
        for (size_t k = 0; k < PR_COUNT(times) && job->time == PR_NULL_INT; k++) {
            job->time = times[k];
        }
        job->is_reported =
            job->time == PR_NULL_INT || (job->time >= period->start && job->time < period->end);
    }
}

static void add_unnamed(Job *job, const Attempt *rest)
{
    job->unnamed.runs += rest->unnamed.runs;
    job->unnamed.failed += rest->unnamed.failed;
    job->test_runs += rest->unnamed.runs;
    job->failed_runs += rest->unnamed.failed;
    job->unnamed_seconds += rest->elapsed;
    job->test_seconds = tidy_seconds(job->test_seconds + rest->elapsed);
}

static void total_jobs(History *history)
{
    for (size_t i = 0; i < history->attempt_count; i++) {
        const Attempt *attempt = &history->attempts[i];
        Job *job = &history->jobs[attempt->job];
        job->attempt_count++;
        job->test_runs += attempt->outcome != OUTCOME_SKIPPED && !attempt->was_retried;
        job->failed_runs += attempt_went_wrong(attempt) && !attempt->was_retried;
        job->has_failed_test = job->failed_runs > 0;
        if (!isnan(attempt->elapsed)) {
            job->test_seconds = tidy_seconds(job->test_seconds + attempt->elapsed);
        }
    }
    for (size_t i = 0; i < history->part_count; i++) {
        const Attempt *part = &history->parts[i];
        Job *job = &history->jobs[part->job];
        job->has_broken_off |= part->level != LEVEL_SUBTEST && attempt_went_wrong(part) &&
                               part->retry != RETRY_FOLLOWS;
        if (part->level == LEVEL_UNNAMED) {
            add_unnamed(job, part);
        }
    }
    for (size_t i = 0; i < history->job_count; i++) {
        Job *job = &history->jobs[i];
        Outcome outcome = OUTCOME_PASSED;
        outcome_parse(pr_text_of(job->conclusion), &outcome);
        job->has_broken_off |=
            job->log == LOG_READ && (outcome == OUTCOME_FAILED || outcome == OUTCOME_TIMED_OUT);
        job->has_trouble = job->log != LOG_READ || outcome != OUTCOME_PASSED ||
                           job->has_failed_test || job->has_broken_off;
        job->has_broken_off &= !job->has_failed_test;
    }
}

Analysis analyse(History *history, const Thresholds *thresholds)
{
    Analysis analysis = {.history = history, .thresholds = thresholds};
    date_jobs(history);
    series_gather(&analysis);
    total_jobs(history);
    series_measure(&analysis);
    slowdowns_find(&analysis);
    ranking_make(&analysis);
    rounds_gather(&analysis);
    suites_measure(&analysis);
    for (size_t i = 0; i < analysis.suite_count; i++) {
        plan_make(&analysis, &analysis.suites[i]);
    }
    return analysis;
}

void analysis_release(Analysis *analysis)
{
    for (size_t i = 0; i < analysis->suite_count; i++) {
        free(analysis->suites[i].plan.placements);
        free(analysis->suites[i].plan.loads);
    }
    free(analysis->order);
    free(analysis->tests);
    free(analysis->ranking);
    free(analysis->series);
    free(analysis->steps);
    free(analysis->slowdowns);
    free(analysis->rounds);
    free(analysis->suites);
}
