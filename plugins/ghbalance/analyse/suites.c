/* Sums up each suite's tests, runs and jobs. */
#include "ghbalance/analyse/phases.h"

#include <stdlib.h>

typedef struct SuiteSamples {
    Samples slowest;
    Samples wait;
    Samples queue;
    Samples duration;
    Samples overhead;
    const Round *fullest;
} SuiteSamples;

static void add_tallies(Suite *suite)
{
    for (size_t i = 0; i < suite->series_count; i++) {
        const Tally *tally = &suite->series[i].tally;
        suite->test_count += tally->runs > 0;
        suite->tally.runs += tally->runs;
        suite->tally.retried += tally->retried;
        suite->tally.timed_out += tally->timed_out;
        suite->tally.failed += tally->failed;
    }
    /* Which tests are named changes from run to run. */
    const Round *model = suite->model;
    if (model != NULL && model->unnamed_runs > 0) {
        suite->test_count = model->attempt_count + model->unnamed_runs;
    }
}

static void add_job(SuiteSamples *samples, const Job *job)
{
    double duration = seconds_between(job->started, job->completed);
    samples_add(&samples->queue, seconds_between(job->created, job->started));
    samples_add(&samples->duration, duration);
    if (job->attempt_count > 0 && duration >= job->test_seconds) {
        samples_add(&samples->overhead, duration - job->test_seconds);
    }
}

static void count_broken_jobs(Analysis *analysis)
{
    const History *history = analysis->history;
    for (size_t i = 0; i < history->job_count; i++) {
        const Job *job = &history->jobs[i];
        Suite *suite = &analysis->suites[job->suite_number];
        suite->job_count += job->is_reported && job->log == LOG_READ;
        if (job->is_reported && job->has_broken_off) {
            bool is_newest = !suite->last_broken || job_compare_age(job, suite->last_broken) > 0;
            suite->last_broken = is_newest ? job : suite->last_broken;
            suite->broken_count++;
        }
    }
    for (size_t i = 0; i < history->job_count; i++) {
        const Job *job = &history->jobs[i];
        Suite *suite = &analysis->suites[job->suite_number];
        const Job *broken = suite->last_broken;
        suite->jobs_since += broken != NULL && job->is_reported && !job->has_trouble &&
                             job->name == broken->name && job_compare_age(job, broken) > 0;
    }
}

/* The model is the newest run that was neither cut short nor a small selection of the tests. */
static void choose_models(Analysis *analysis, SuiteSamples *all)
{
    for (size_t i = 0; i < analysis->round_count; i++) {
        const Round *round = &analysis->rounds[i];
        const Round **fullest = &all[round->suite].fullest;
        if (round->slowest->is_reported &&
            (*fullest == NULL || round->attempt_count >= (*fullest)->attempt_count)) {
            *fullest = round;
            analysis->suites[round->suite].model = round;
        }
    }
    for (size_t i = 0; i < analysis->round_count; i++) {
        const Round *round = &analysis->rounds[i];
        const Round *fullest = all[round->suite].fullest;
        if (round->slowest->is_reported && fullest != NULL && !round->has_trouble &&
            round->attempt_count * 3 > fullest->attempt_count * 2) {
            analysis->suites[round->suite].model = round;
        }
    }
}

/* A run that was cut short says nothing of balance, so it counts only if no other does. */
static void add_round(Suite *suite, SuiteSamples *samples, const Round *round)
{
    suite->round_count++;
    if (!round->has_trouble || suite->model->has_trouble) {
        samples_add(&samples->slowest, round->slowest->test_seconds);
        samples_add(&samples->wait, round->shard_count > 1 ? round_wait(round) : NAN);
        suite->idle = tidy_seconds(suite->idle + round_idle(round));
    }
}

static double take_median(Samples samples)
{
    double median = samples_median(samples);
    free(samples.values);
    return median;
}

void suites_measure(Analysis *analysis)
{
    SuiteSamples *all = pr_allocate(analysis->suite_count + 1, sizeof *all);
    choose_models(analysis, all);
    count_broken_jobs(analysis);
    for (size_t i = 0; i < analysis->history->job_count; i++) {
        const Job *job = &analysis->history->jobs[i];
        if (job->is_reported) {
            add_job(&all[job->suite_number], job);
            analysis->suites[job->suite_number].tally.runs += job->unnamed.runs;
            analysis->suites[job->suite_number].tally.failed += job->unnamed.failed;
        }
    }
    for (size_t i = 0; i < analysis->round_count; i++) {
        const Round *round = &analysis->rounds[i];
        if (round->slowest->is_reported) {
            add_round(&analysis->suites[round->suite], &all[round->suite], round);
        }
    }
    for (size_t i = 0; i < analysis->suite_count; i++) {
        Suite *suite = &analysis->suites[i];
        add_tallies(suite);
        suite->slowest = samples_figures(all[i].slowest);
        free(all[i].slowest.values);
        suite->wait = take_median(all[i].wait);
        suite->idle = isnan(suite->wait) ? NAN : suite->idle;
        suite->queue = take_median(all[i].queue);
        suite->duration = take_median(all[i].duration);
        suite->overhead = take_median(all[i].overhead);
    }
    free(all);
}
