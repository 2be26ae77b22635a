#include "ghbalance/findings.h"

#include <stdlib.h>

/* Of one kind. The tables have the rest. */
enum { MOST_LISTED = 5 };
/* Fewer passes than this do not show that an estimate is wrong. */
enum { CONVINCING_PASSES = 3 };

/* A share of the whole and a number of seconds, both of which must be reached. */
typedef struct Threshold {
    double ratio;
    double seconds;
} Threshold;

static const Threshold NOTABLE_SAVING = {0.03, 10};
static const Threshold LARGE_SAVING = {0.10, 60};
static const Threshold LONG_QUEUE = {0.25, 300};

/* Findings of one kind. Their weights are seconds at stake until they are reported. */
typedef struct Kind {
    const Analysis *analysis;
    PrFinding *findings;
    size_t count;
} Kind;

static bool reaches(Threshold threshold, double part, double whole)
{
    return part >= threshold.seconds && part >= threshold.ratio * whole;
}

static const char *seconds(double value)
{
    return pr_figure(value, "s");
}

static void add(Kind *kind, PrFinding finding)
{
    kind->findings = pr_array_append(kind->findings, kind->count, sizeof finding);
    kind->findings[kind->count++] = finding;
}

static int compare_findings(const void *left, const void *right)
{
    const PrFinding *a = left;
    const PrFinding *b = right;
    if (a->severity != b->severity) {
        return COMPARE(b->severity, a->severity);
    }
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : strcmp(a->id, b->id);
}

/* Reports the weightiest, and empties `kind`. `noun` names one of them in the count of the rest. */
static void report(Kind *kind, const char *noun)
{
    /* This many seconds weigh one half. */
    static const double MIDDLING = 600;
    if (kind->count == 0) {
        return;
    }
    qsort(kind->findings, kind->count, sizeof(PrFinding), compare_findings);
    if (kind->count > MOST_LISTED + 1) {
        kind->findings[MOST_LISTED] = (PrFinding){
            .severity = PR_INFO,
            .id = pr_intern_format("more:%s", kind->findings[0].chart),
            .subject = "Not listed",
            .message = pr_intern_format("There are %zu more %ss.", kind->count - MOST_LISTED, noun),
            .chart = kind->findings[0].chart,
        };
        kind->count = MOST_LISTED + 1;
    }
    for (size_t i = 0; i < kind->count; i++) {
        PrFinding *finding = &kind->findings[i];
        finding->weight = finding->weight > 0 ? finding->weight / (finding->weight + MIDDLING) : 0;
        pr_finding(kind->analysis->history->source, finding);
    }
    kind->count = 0;
}

static PrFinding about_test(const Kind *kind, const char *what, const Series *series,
                            const Attempt *linked)
{
    const Test *test = &kind->analysis->tests[series->test];
    return (PrFinding){
        .severity = PR_WARNING,
        .id = pr_intern_format("%s:%s:%s", what, kind->analysis->suites[series->suite].name,
                               test->name),
        .subject = test->label,
        .url = job_of_attempt(kind->analysis, linked)->url,
    };
}

static PrFinding about_suite(const char *what, const Suite *suite)
{
    return (PrFinding){
        .id = pr_intern_format("%s:%s", what, suite->name),
        .subject = suite->name,
        .url = suite->model != NULL ? suite->model->slowest->url : NULL,
    };
}

static void find_shortfalls(Kind *kind)
{
    static const PrFinding TEMPLATES[SHORTFALL_COUNT] = {
        [SHORTFALL_MISSED] = {PR_WARNING, "not-fetched", "Incomplete data",
                              .advice = "Run again: what was fetched is cached."},
        [SHORTFALL_GONE] = {PR_INFO, "logs-gone", "Missing logs", .advice = NULL},
        [SHORTFALL_LIMITED] = {PR_WARNING, "limit-reached", "Incomplete data",
                               .advice = "Raise limit, or choose runs by workflow or branch."},
    };
    const History *history = kind->analysis->history;
    for (Shortfall i = 0; i < SHORTFALL_COUNT; i++) {
        PrFinding finding = TEMPLATES[i];
        finding.message = history->shortfalls[i];
        finding.weight = 1;
        if (finding.message != NULL) {
            pr_finding(history->source, &finding);
        }
    }
    if (history->attempt_count == 0) {
        PrFinding finding = {PR_WARNING, "no-timings", "No test timings",
                             "No job's log held the time of a test.", .advice = NO_TIMINGS_ADVICE};
        pr_finding(history->source, &finding);
    }
}

static void find_imbalance(Kind *kind, const Suite *suite)
{
    const Plan *plan = &suite->plan;
    double saving = plan_saving(plan);
    if (plan->shard_count == 0 || !reaches(NOTABLE_SAVING, saving, plan->current)) {
        return;
    }
    PrFinding finding = about_suite("imbalance", suite);
    finding.severity = reaches(LARGE_SAVING, saving, plan->current) ? PR_WARNING : PR_INFO;
    finding.message = pr_intern_format(
        "The slowest shard of %s takes %s; with %s it would take %s, saving %s a run.", suite->name,
        seconds(plan->current), count_of(plan->shard_count, "even shard"), seconds(plan->planned),
        seconds(saving));
    finding.advice = "Assign its tests as the shard plan proposes, or update their estimates.";
    if (suite->model->has_trouble) {
        finding.advice = "No run of it was complete, so check that the plan holds all its tests.";
    }
    finding.chart = "shard_times";
    finding.weight = saving * (double)suite->round_count;
    add(kind, finding);
}

static void find_long_pole(Kind *kind, const Suite *suite)
{
    const Plan *plan = &suite->plan;
    if (plan->shard_count < 2 || plan->planned < LARGE_SAVING.seconds ||
        plan->placements[0].seconds < plan->planned) {
        return;
    }
    const Series *series = plan->placements[0].series;
    PrFinding finding = about_test(kind, "long-pole", series, series->last);
    finding.severity = PR_INFO;
    finding.message = pr_intern_format("%s alone takes %s, so no plan makes %s faster than that.",
                                       finding.subject, seconds(plan->planned), suite->name);
    finding.advice = "Split it before adding shards.";
    finding.chart = "shard_plan";
    add(kind, finding);
}

static void find_long_queue(Kind *kind, const Suite *suite)
{
    if (!reaches(LONG_QUEUE, suite->queue, suite->duration)) {
        return;
    }
    PrFinding finding = about_suite("queue", suite);
    finding.severity = suite->queue > suite->duration ? PR_WARNING : PR_INFO;
    finding.message =
        pr_intern_format("Jobs of %s usually wait %s for a runner, then run for %s.", suite->name,
                         seconds(suite->queue), seconds(suite->duration));
    finding.advice = "Add runners; more shards would only lengthen the queue.";
    finding.chart = "job_times";
    finding.weight = suite->queue;
    add(kind, finding);
}

static void find_slowdown(Kind *kind, const Step *step)
{
    const Job *job = job_of_attempt(kind->analysis, step->first);
    if (!job->is_reported || !step_is_slowdown(step)) {
        return;
    }
    PrFinding finding = about_test(kind, "slower", step->series, step->first);
    const char *from = short_commit(job_of_attempt(kind->analysis, step->previous)->run.commit);
    const char *to = short_commit(job->run.commit);
    finding.message = pr_intern_format("%s in %s slowed from %s to %s.", finding.subject,
                                       kind->analysis->suites[step->series->suite].name,
                                       seconds(step->before), seconds(step->after));
    finding.advice = from != NULL && to != NULL && from != to
                         ? pr_intern_format("Look at what changed between %s and %s.", from, to)
                         : "Compare the first slow job with the one before it.";
    finding.chart = "slowdowns";
    finding.weight = (step->after - step->before) * (double)step->series->tally.runs;
    /* Of a test's steps, which come in order, the last speaks for all. */
    if (kind->count > 0 && kind->findings[kind->count - 1].id == finding.id) {
        kind->count--;
    }
    add(kind, finding);
}

static void find_timeouts(Kind *kind, const Series *series)
{
    if (series->tally.timed_out == 0) {
        return;
    }
    PrFinding finding = about_test(kind, "timeout", series, series->last_timeout);
    finding.message = pr_intern_format("%s timed out in %zu of %s of %s.", finding.subject,
                                       series->tally.timed_out, count_of(series->tally.runs, "run"),
                                       kind->analysis->suites[series->suite].name);
    finding.advice = "Find where it hangs in the job's log.";
    finding.chart = "unreliable";
    finding.weight = series->last_timeout->elapsed * (double)series->tally.timed_out;
    finding.weight = isnan(finding.weight) ? 0 : finding.weight;
    add(kind, finding);
}

static void find_retries(Kind *kind, const Series *series)
{
    enum { ONE_IN = 10 };
    const Tally *tally = &series->tally;
    if (tally->retried == 0 || tally->retried * ONE_IN < tally->runs) {
        return;
    }
    PrFinding finding = about_test(kind, "retries", series, series->last_retried);
    finding.severity = tally->retried > 1 ? PR_WARNING : PR_INFO;
    finding.message =
        pr_intern_format("%s needed a retry in %zu of %s of %s.", finding.subject, tally->retried,
                         count_of(tally->runs, "run"), kind->analysis->suites[series->suite].name);
    finding.advice = "Fix or quarantine it: each retry holds up its shard.";
    finding.chart = "unreliable";
    finding.weight = isnan(series->weight) ? 0 : series->weight * (double)tally->retried;
    add(kind, finding);
}

static void find_bad_estimates(Kind *kind, Verdict verdict)
{
    const Analysis *analysis = kind->analysis;
    const Series *worst = NULL;
    size_t count = 0;
    for (size_t i = 0; i < analysis->series_count; i++) {
        const Series *series = &analysis->series[i];
        if (series_verdict(series) == verdict) {
            count++;
            worst = !worst || series_misjudged(series) > series_misjudged(worst) ? series : worst;
        }
    }
    if (worst == NULL) {
        return;
    }
    bool is_under = verdict == VERDICT_UNDER;
    PrFinding finding = about_test(kind, "", worst, worst->last);
    finding.severity = is_under && worst->passes.count >= CONVINCING_PASSES ? PR_WARNING : PR_INFO;
    finding.id = is_under ? "underestimates" : "overestimates";
    finding.message = pr_intern_format(
        "%s far too %s%s %s is down for %s and needs %s.",
        count == 1 ? "An estimate is" : pr_intern_format("%zu estimates are", count),
        is_under ? "low" : "high", count == 1 ? ":" : ". At worst,", finding.subject,
        seconds(worst->estimate), seconds(worst->suggested));
    finding.subject = is_under ? "Underestimated tests" : "Overestimated tests";
    finding.advice = "Use the suggested estimates, since shards are cut by them.";
    finding.chart = "estimates";
    finding.weight = series_misjudged(worst);
    add(kind, finding);
}

static void report_suites(Kind *kind, void (*find)(Kind *, const Suite *), const char *noun)
{
    for (size_t i = 0; i < kind->analysis->suite_count; i++) {
        find(kind, &kind->analysis->suites[i]);
    }
    report(kind, noun);
}

static void report_series(Kind *kind, void (*find)(Kind *, const Series *), const char *noun)
{
    for (size_t i = 0; i < kind->analysis->series_count; i++) {
        find(kind, &kind->analysis->series[i]);
    }
    report(kind, noun);
}

void findings_report(const Analysis *analysis)
{
    Kind kind = {analysis, NULL, 0};
    find_shortfalls(&kind);
    report_suites(&kind, find_imbalance, "uneven suite");
    report_suites(&kind, find_long_pole, "overlong test");
    report_suites(&kind, find_long_queue, "long queue");
    report_series(&kind, find_timeouts, "hanging test");
    report_series(&kind, find_retries, "flaky test");
    for (size_t i = 0; i < analysis->step_count; i++) {
        find_slowdown(&kind, &analysis->steps[i]);
    }
    report(&kind, "slowdown");
    find_bad_estimates(&kind, VERDICT_UNDER);
    find_bad_estimates(&kind, VERDICT_OVER);
    report(&kind, "estimate");
    free(kind.findings);
}
