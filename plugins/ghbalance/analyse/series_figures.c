/* How long each test takes, how often it goes wrong, and when its time changed. */
#include "ghbalance/analyse/passes.h"

#include <stdlib.h>

/* How many of the newest passes give an estimate, and the time a plan reckons with. */
enum { ESTIMATE_SAMPLES = 15, WEIGHT_SAMPLES = 9 };
/* From here on, estimates are whole seconds. */
static const double WHOLE_SECONDS_FROM = 10;

/* An estimate is wrong if it is off by both of these. */
static const double WRONG_SECONDS = 30;
static const double WRONG_RATIO = 0.3;
/* And a rise is a slowdown if it reaches both of these. */
static const double SLOWER_SECONDS = 1;
static const double SLOWER_RATIO = 0.1;

double series_misjudged(const Series *series)
{
    return fabs(series->suggested - series->estimate);
}

Verdict series_verdict(const Series *series)
{
    double error = series_misjudged(series);
    if (isnan(error)) {
        return VERDICT_NONE;
    }
    if (error < WRONG_SECONDS || error < WRONG_RATIO * series->estimate) {
        return VERDICT_FAIR;
    }
    return series->suggested > series->estimate ? VERDICT_UNDER : VERDICT_OVER;
}

bool step_is_slowdown(const Step *step)
{
    double rise = fmin(step->after, step->now) - step->before;
    return rise >= SLOWER_SECONDS && rise >= SLOWER_RATIO * step->before;
}

static void count_runs(const Analysis *analysis, Series *series)
{
    bool has_timed_out = false;
    for (size_t i = 0; i < series->count; i++) {
        const Attempt *attempt = series->attempts[i];
        if (!job_of_attempt(analysis, attempt)->is_reported ||
            attempt->outcome == OUTCOME_SKIPPED) {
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
            series->last_timeout = attempt;
        }
        series->tally.failed += attempt->outcome == OUTCOME_FAILED && !attempt->was_retried;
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

    collect_passes(analysis, series, true, samples);
    series->weight = samples_median(samples_newest(*samples, WEIGHT_SAMPLES));
    if (samples->count == 0 && series->last != NULL) {
        series->weight = series->last->elapsed;
    }
}

static void find_steps(Analysis *analysis, const Series *series, Samples *samples)
{
    const Attempt **passes = pr_allocate(series->count, sizeof(Attempt *));
    const PrPeriod *period = pr_period(analysis->history->source);
    samples->count = 0;
    for (size_t i = 0; i < series->count; i++) {
        const Attempt *attempt = series->attempts[i];
        if (attempt_is_sample(attempt) && job_of_attempt(analysis, attempt)->time < period->end) {
            passes[samples->count] = attempt;
            samples_add(samples, attempt->elapsed);
        }
    }
    size_t count = 0;
    PrChange *changes = pr_changes(samples->values, samples->count, &count);
    for (size_t i = 0; i < count; i++) {
        analysis->steps = pr_array_append(analysis->steps, analysis->step_count, sizeof(Step));
        analysis->steps[analysis->step_count++] = (Step){
            .series = series,
            .previous = passes[changes[i].index - 1],
            .first = passes[changes[i].index],
            .before = tidy_seconds(changes[i].before),
            .after = tidy_seconds(changes[i].after),
            .now = tidy_seconds(changes[count - 1].after),
        };
    }
    free(changes);
    free(passes);
}

void series_measure(Analysis *analysis)
{
    Samples samples = {0};
    for (size_t i = 0; i < analysis->series_count; i++) {
        measure(analysis, &analysis->series[i], &samples);
        find_steps(analysis, &analysis->series[i], &samples);
    }
    free(samples.values);
}
