/* How long each test takes, and how often it goes wrong. */
#include "ghbalance/analyse/phases.h"

#include <stdlib.h>

/* How many of the newest passes give an estimate, the time a plan reckons with, and the level now.
 */
enum { ESTIMATE_SAMPLES = 15, WEIGHT_SAMPLES = 9, LEVEL_SAMPLES = 5 };
/* From here on, estimates are whole seconds. */
static const double WHOLE_SECONDS_FROM = 10;

static Verdict judge_estimate(const Series *series, Threshold wrong)
{
    double error = fabs(series->suggested - series->estimate);
    if (isnan(error)) {
        return VERDICT_NONE;
    }
    if (!threshold_is_reached(wrong, error, series->estimate)) {
        return VERDICT_FAIR;
    }
    return series->suggested > series->estimate ? VERDICT_UNDER : VERDICT_OVER;
}

/* Whether `job` may be another leg of the run that `failed` is in, such as "test (20)" beside
 * "test (18)", or that job itself. A pass there shows nothing to be mended. */
static bool ran_beside(const Job *job, const Job *failed)
{
    bool is_timed = job->time != PR_NULL_INT && failed->time != PR_NULL_INT;
    if (job == failed || (is_timed && job->time - failed->time >= SIDE_BY_SIDE)) {
        return job == failed;
    }
    return job->variant != failed->variant ||
           (is_timed && job->run.key != NULL && job->run.key == failed->run.key &&
            job->name != failed->name);
}

static void count_runs(const Analysis *analysis, Series *series)
{
    const Job *failed = NULL;
    bool has_timed_out = false;
    for (size_t i = 0; i < series->count; i++) {
        const Attempt *attempt = series->attempts[i];
        const Job *job = job_of_attempt(analysis, attempt);
        if (!job->is_reported || attempt->outcome == OUTCOME_SKIPPED) {
            continue;
        }
        series->last = attempt;
        if (!attempt->is_retry) {
            has_timed_out = false;
            series->tally.runs++;
            series->tally.retried += attempt->was_retried;
            series->last_retried = attempt->was_retried ? attempt : series->last_retried;
        }
        if (attempt->outcome == OUTCOME_TIMED_OUT && !has_timed_out) {
            has_timed_out = true;
            series->tally.timed_out++;
            series->first_timeout = series->first_timeout ? series->first_timeout : attempt;
            series->last_timeout = attempt;
        }
        if (attempt->outcome == OUTCOME_FAILED && !attempt->was_retried) {
            series->tally.failed++;
            series->first_failure = series->first_failure ? series->first_failure : attempt;
            series->last_failure = attempt;
        }
        if (attempt_went_wrong(attempt)) {
            series->passes_since = 0;
            failed = attempt->was_retried ? NULL : job;
        } else {
            series->passes_since += failed == NULL || !ran_beside(job, failed);
        }
        series->estimate = isnan(attempt->estimate) ? series->estimate : attempt->estimate;
    }
}

/* With `by_job`, passes of one name within a job are added up. */
static void collect_passes(const Analysis *analysis, const Series *series, bool by_job,
                           Samples *samples)
{
    size_t last_job = PR_NOT_FOUND;
    samples->count = 0;
    for (size_t i = 0; i < series->count; i++) {
        const Attempt *attempt = series->attempts[i];
        if (!attempt_is_sample(attempt) || !job_of_attempt(analysis, attempt)->is_reported) {
            continue;
        }
        if (by_job && samples->count > 0 && attempt->job == last_job) {
            samples->values[samples->count - 1] += attempt->elapsed;
        } else {
            samples_add(samples, attempt->elapsed);
        }
        last_job = attempt->job;
    }
}

static void measure(const Analysis *analysis, Series *series, Samples *samples)
{
    series->estimate = NAN;
    count_runs(analysis, series);

    collect_passes(analysis, series, false, samples);
    series->passes = samples_figures(*samples);
    double p90 = samples_quantile(samples_newest(*samples, ESTIMATE_SAMPLES), 0.9);
    series->suggested = p90 >= WHOLE_SECONDS_FROM ? round(p90) : p90;
    series->verdict = judge_estimate(series, analysis->thresholds->estimate_error);
    series->level = samples_median(samples_newest(*samples, LEVEL_SAMPLES));

    collect_passes(analysis, series, true, samples);
    series->weight = samples_median(samples_newest(*samples, WEIGHT_SAMPLES));
    if (samples->count == 0 && series->last != NULL) {
        series->weight = series->last->elapsed;
    }
}

void series_measure(Analysis *analysis)
{
    Samples samples = {0};
    for (size_t i = 0; i < analysis->series_count; i++) {
        measure(analysis, &analysis->series[i], &samples);
    }
    free(samples.values);
}
