/* Findings about a test in a suite: failures, retries, slowdowns and wrong estimates. */
#include "ghbalance/findings/rules.h"

#include <stdlib.h>

/* Fewer passes than this do not show that an estimate is wrong. */
enum { CONVINCING_PASSES = 3 };

typedef struct Subject {
    const Analysis *analysis;
    const Series *series;
    const PrEntity *about;
    const char *label;
    const char *suite;
    const Step *slowdowns[2]; /* by PrShiftKind; NULL where it has none */
} Subject;

/* Adds the series' times as evidence: those of its passes, or of all that ran. */
static void report(const Subject *subject, const Attempt *linked, bool only_passes, PrFact fact)
{
    const Analysis *analysis = subject->analysis;
    const Series *series = subject->series;
    PrTime end = pr_period(analysis->history->source)->end;
    PrTime *times = pr_allocate(series->count, sizeof *times);
    double *values = pr_allocate(series->count, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++) {
        const Attempt *attempt = series->attempts[i];
        PrTime time = job_of_attempt(analysis, attempt)->time;
        if (time < end && !isnan(attempt->elapsed) &&
            (only_passes ? attempt_is_sample(attempt) : attempt->outcome != OUTCOME_SKIPPED)) {
            times[count] = time;
            values[count++] = attempt->elapsed;
        }
    }
    const Job *job = job_of_attempt(analysis, linked);
    bool has_times = count > 0 && times[0] != PR_NULL_INT;
    fact.says.subject =
        pr_intern_format("%s in %s", analysis->tests[series->test].name, subject->suite);
    fact.says.url = job->url;
    fact.about = subject->about;
    fact.concerns = PR_ABOUT({"workflow", job->run.workflow});
    fact.evidence = (PrEvidence){"Test time", "s", has_times ? times : NULL, values, count};
    pr_report(analysis->history->source, &fact);
    free(times);
    free(values);
}

static PrTime time_of(const Subject *subject, const Attempt *attempt)
{
    return time_of_job(job_of_attempt(subject->analysis, attempt));
}

/* Failures and time-outs. `fact` has the rule, its trouble and its advice. */
static void judge_outcome(const Subject *subject, size_t count, const Attempt *first,
                          const Attempt *last, PrFact fact)
{
    const Series *series = subject->series;
    if (count == 0) {
        rule_passes(subject->analysis, fact.says.id, subject->about);
        return;
    }
    double rate = (double)count / (double)series->tally.runs;
    bool is_timeout = last->outcome == OUTCOME_TIMED_OUT;
    bool is_mended =
        !is_timeout && series->passes_since >= count * subject->analysis->thresholds->mended_after;
    const char *since =
        series->passes_since == 0 ? ""
        : series->passes_since == 1
            ? " It has passed once since."
            : pr_intern_format(" It has passed %zu times since.", series->passes_since);
    fact.says.severity = is_mended ? PR_INFO : PR_WARNING;
    fact.says.message =
        pr_intern_format("%s in %s %s in %s.%s", subject->label, subject->suite, fact.trouble,
                         words_for_share(count, series->tally.runs, "run"), since);
    fact.says.chart = "unreliable";
    fact.says.weight = rate;
    fact.start = time_of(subject, first);
    fact.end = time_of(subject, last);
    fact.figures = &(PrFigures){rate, 0, "ratio"};
    /* A hang holds up its shard. What a failure costs is not measured in seconds. */
    if (is_timeout && !isnan(last->elapsed)) {
        fact.impact.seconds_per_run = tidy_seconds(last->elapsed * rate);
    }
    report(subject, last, false, fact);
}

static void judge_failures(const Subject *subject)
{
    const Series *series = subject->series;
    judge_outcome(subject, series->tally.failed, series->first_failure, series->last_failure,
                  (PrFact){.says = {.id = "failure", .advice = "See why in the job's log."},
                           .trouble = "failed"});
    judge_outcome(
        subject, series->tally.timed_out, series->first_timeout, series->last_timeout,
        (PrFact){.says = {.id = "timeout", .advice = "Find where it hangs in the job's log."},
                 .trouble = "timed out"});
}

static void judge_retries(const Subject *subject)
{
    const Series *series = subject->series;
    const Tally *tally = &series->tally;
    double rate = (double)tally->retried / (double)tally->runs;
    double limit = subject->analysis->thresholds->retry_ratio;
    if (tally->retried == 0 || rate < limit) {
        rule_passes(subject->analysis, "retries", subject->about);
        return;
    }
    const char *message =
        pr_intern_format("%s in %s needed a retry in %s.", subject->label, subject->suite,
                         words_for_share(tally->retried, tally->runs, "run"));
    double lost = isnan(series->weight) ? 0 : tidy_seconds(series->weight * rate);
    report(subject, series->last_retried, false,
           (PrFact){.says = {tally->retried > 1 ? PR_WARNING : PR_INFO, "retries", NULL, message,
                             "Fix or quarantine it: each retry holds up its shard.", "unreliable",
                             .weight = weight_of(lost)},
                    .trouble = "needed retries",
                    .figures = &(PrFigures){rate, limit, "ratio"},
                    .impact.seconds_per_run = lost});
}

/* The time that nobody planned for falls on one shard, where a plan would spread it over all. */
static double cost_of_underestimate(const Subject *subject)
{
    const Series *series = subject->series;
    const Plan *plan = &subject->analysis->suites[series->suite].plan;
    if (plan->shard_count < 2) {
        return 0;
    }
    double error = series->suggested - series->estimate;
    return fmax(0, round(fmin(error - error / (double)plan->shard_count, plan_saving(plan))));
}

static void judge_estimate(const Subject *subject, Verdict wrong)
{
    const Series *series = subject->series;
    bool is_under = wrong == VERDICT_UNDER;
    const char *rule = is_under ? "underestimates" : "overestimates";
    if (series->verdict != wrong) {
        rule_passes(subject->analysis, rule, subject->about);
        return;
    }
    const char *message = pr_intern_format(
        "%s in %s needs %s, but its estimate is %s.", subject->label, subject->suite,
        words_for_seconds(series->suggested), words_for_seconds(series->estimate));
    /* If the test became slower, that is the trouble, and its estimate only follows. */
    const Step *cause = is_under ? subject->slowdowns[PR_SHIFT_STEP] : NULL;
    bool is_warning = is_under && series->passes.count >= CONVINCING_PASSES && cause == NULL;
    report(subject, series->last, true,
           (PrFact){.says = {is_warning ? PR_WARNING : PR_INFO, rule, NULL, message,
                             "Use the suggested estimate, since shards are cut by it.", "estimates",
                             .weight = weight_of(fabs(series->suggested - series->estimate))},
                    .trouble = is_under ? "took far longer than estimated"
                                        : "took far less time than estimated",
                    .start = cause != NULL ? time_of(subject, cause->first) : 0,
                    .end = cause != NULL ? time_of(subject, series->last) : 0,
                    .figures = &(PrFigures){series->suggested, series->estimate, "s"},
                    .impact.seconds_per_run = is_under ? cost_of_underestimate(subject) : 0});
}

static const char *advice_on(const Subject *subject, const Step *slowdown)
{
    const char *from =
        short_commit(job_of_attempt(subject->analysis, slowdown->previous)->run.commit);
    const char *to = short_commit(job_of_attempt(subject->analysis, slowdown->first)->run.commit);
    if (slowdown->kind == PR_SHIFT_CREEP) {
        return "No single run shows it. Look for something that grows, such as data or a cache.";
    }
    return from != NULL && to != NULL && from != to
               ? pr_intern_format("Look at what changed between %s and %s.", from, to)
               : "Compare the first slow job with the one before it.";
}

static void judge_slowdown(const Subject *subject, PrShiftKind kind)
{
    const Step *slowdown = subject->slowdowns[kind];
    const Series *series = subject->series;
    bool is_step = kind == PR_SHIFT_STEP;
    const char *rule = is_step ? "slower" : "creep";
    if (slowdown == NULL) {
        pr_measured(subject->analysis->history->source, rule, subject->about,
                    series->is_accepted ? NAN : series->level);
        return;
    }
    double rise = tidy_seconds(slowdown->after - slowdown->before);
    const char *message =
        pr_intern_format("%s in %s %s from %s to %s.", subject->label, subject->suite,
                         is_step ? "slowed" : "crept up", words_for_seconds(slowdown->before),
                         words_for_seconds(slowdown->after));
    report(subject, slowdown->first, true,
           (PrFact){.says = {PR_WARNING, rule, NULL, message, advice_on(subject, slowdown),
                             "slowdowns", .weight = weight_of(rise * (double)series->tally.runs)},
                    .trouble = is_step ? "became slower" : "became slower little by little",
                    .start = time_of(subject, slowdown->first),
                    .end = time_of(subject, series->last),
                    .figures = &(PrFigures){slowdown->after, slowdown->before, "s"},
                    .impact.seconds_per_run = rise});
}

void judge_tests(const Analysis *analysis)
{
    size_t next = 0; /* of the slowdowns */
    for (size_t i = 0; i < analysis->series_count; i++) {
        const Series *series = &analysis->series[i];
        const Test *test = &analysis->tests[series->test];
        const char *suite = analysis->suites[series->suite].name;
        Subject subject = {analysis,    series, PR_ABOUT({"suite", suite}, {"test", test->name}),
                           test->label, suite,  {NULL}};
        for (; next < analysis->slowdown_count && analysis->slowdowns[next].series == series;
             next++) {
            subject.slowdowns[analysis->slowdowns[next].kind] = &analysis->slowdowns[next];
        }
        if (series->tally.runs > 0) {
            judge_failures(&subject);
            judge_retries(&subject);
        }
        if (series->verdict != VERDICT_NONE) {
            judge_estimate(&subject, VERDICT_UNDER);
            judge_estimate(&subject, VERDICT_OVER);
        }
        if (series->passes.count > 0) {
            judge_slowdown(&subject, PR_SHIFT_STEP);
            judge_slowdown(&subject, PR_SHIFT_CREEP);
        }
    }
}
