/* Findings about a suite: uneven shards, long queues, and jobs that broke off. */
#include "ghbalance/findings/rules.h"

#define ABOUT_SUITE(suite) PR_ABOUT({"suite", (suite)->name})

static void report(const Analysis *analysis, const Suite *suite, PrFact fact)
{
    fact.about = ABOUT_SUITE(suite);
    fact.says.subject = suite->name;
    if (fact.says.url == NULL && suite->model != NULL) {
        fact.says.url = suite->model->slowest->url;
    }
    pr_report(analysis->history->source, &fact);
}

/* The slowest shard of each whole run. It lies in the source's arena. */
static PrEvidence slowest_shards(const Analysis *analysis, const Suite *suite)
{
    PrArena *arena = pr_arena(analysis->history->source);
    PrTime *times = pr_arena_allocate(arena, suite->round_count, sizeof *times);
    double *values = pr_arena_allocate(arena, suite->round_count, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < analysis->round_count; i++) {
        const Round *round = &analysis->rounds[i];
        if (&analysis->suites[round->suite] == suite && round->slowest->is_reported &&
            !round->has_trouble) {
            times[count] = round->slowest->time;
            values[count++] = round->slowest->test_seconds;
        }
    }
    bool has_times = count > 0 && times[0] != PR_NULL_INT;
    return (PrEvidence){"Slowest shard", "s", has_times ? times : NULL, values, count};
}

static void judge_balance(const Analysis *analysis, const Suite *suite)
{
    const Plan *plan = &suite->plan;
    double saving = plan_saving(plan);
    if (!threshold_is_reached(analysis->thresholds->saving, saving, plan->current)) {
        rule_passes(analysis, "imbalance", ABOUT_SUITE(suite));
        return;
    }
    bool is_large = threshold_is_reached(analysis->thresholds->large_saving, saving, plan->current);
    const char *message = pr_intern_format(
        "The slowest shard of %s takes %s. With %s it would take %s, saving %s a run.", suite->name,
        words_for_seconds(plan->current), pr_counted((int64_t)plan->shard_count, "even shard"),
        words_for_seconds(plan->planned), words_for_seconds(saving));
    const char *advice =
        suite->model->has_trouble
            ? "No run of it was complete, so check that the plan holds all its tests."
            : "Assign its tests as the shard plan proposes, or update their estimates.";
    report(
        analysis, suite,
        (PrFact){.says = {is_large ? PR_WARNING : PR_INFO, "imbalance", NULL, message, advice,
                          "shard_plan", .weight = weight_of(saving * (double)suite->round_count)},
                 .trouble = "had uneven shards",
                 .figures = &(PrFigures){plan->current, plan->planned, "s"},
                 .impact.seconds_per_run = saving,
                 .evidence = slowest_shards(analysis, suite)});
}

static void judge_long_pole(const Analysis *analysis, const Suite *suite)
{
    const Plan *plan = &suite->plan;
    if (plan->shard_count < 2 || plan->planned < analysis->thresholds->large_saving.seconds ||
        plan->placements[0].seconds < plan->planned) {
        rule_passes(analysis, "long-pole", ABOUT_SUITE(suite));
        return;
    }
    const Test *test = &analysis->tests[plan->placements[0].series->test];
    const char *message =
        pr_intern_format("%s alone takes %s. No plan makes %s faster than that.", test->label,
                         words_for_seconds(plan->planned), suite->name);
    report(analysis, suite,
           (PrFact){.says = {PR_INFO, "long-pole", NULL, message, "Split it before adding shards.",
                             .chart = "shard_plan"},
                    .trouble = "waited for one long test",
                    .concerns = PR_ABOUT({"test", test->name}),
                    .figures = &(PrFigures){plan->planned, NAN, "s"}});
}

static void judge_queue(const Analysis *analysis, const Suite *suite)
{
    if (!threshold_is_reached(analysis->thresholds->long_queue, suite->queue, suite->duration)) {
        rule_passes(analysis, "queue", ABOUT_SUITE(suite));
        return;
    }
    const char *message = pr_intern_format(
        "Jobs of %s usually wait %s for a runner. They then run for %s.", suite->name,
        words_for_seconds(suite->queue), words_for_seconds(suite->duration));
    report(analysis, suite,
           (PrFact){.says = {suite->queue > suite->duration ? PR_WARNING : PR_INFO, "queue", NULL,
                             message, "Add runners. More shards would only lengthen the queue.",
                             "queues", .weight = weight_of(suite->queue)},
                    .trouble = "waited long for runners",
                    .figures =
                        &(PrFigures){suite->queue, analysis->thresholds->long_queue.seconds, "s"},
                    .impact.seconds_per_run = suite->queue});
}

static void judge_broken_jobs(const Analysis *analysis, const Suite *suite)
{
    if (suite->last_broken == NULL) {
        rule_passes(analysis, "job-failure", ABOUT_SUITE(suite));
        return;
    }
    bool is_mended = suite->jobs_since >= suite->broken_count * analysis->thresholds->mended_after;
    const char *share = words_for_share(suite->broken_count, suite->job_count, "job");
    bool is_unnamed = suite->last_broken->unnamed.failed > 0;
    const char *message =
        is_unnamed
            ? pr_intern_format("%s failed in %s, and its log does not say in which test.",
                               suite->name, share)
            : pr_intern_format("%s broke off in %s, with no failed test.", suite->name, share);
    report(analysis, suite,
           (PrFact){
               .says = {is_mended ? PR_INFO : PR_WARNING, "job-failure", NULL, message,
                        is_unnamed
                            ? "Look for pytest's error in the log. With -rfE it lists what failed."
                            : "Look at the end of the log. Some tests may not have run.",
                        "broken_jobs", suite->last_broken->url, .weight = 0.5},
               .trouble = "had jobs that broke off",
               .end = time_of_job(suite->last_broken),
               .figures = &(PrFigures){(double)suite->broken_count, 0, NULL}});
}

void judge_suites(const Analysis *analysis)
{
    for (size_t i = 0; i < analysis->suite_count; i++) {
        const Suite *suite = &analysis->suites[i];
        if (suite->model != NULL) {
            judge_balance(analysis, suite);
            judge_long_pole(analysis, suite);
        }
        if (!isnan(suite->queue) && !isnan(suite->duration)) {
            judge_queue(analysis, suite);
        }
        /* A job that never runs tests, such as a linter's, is none of this plugin's business. */
        if ((suite->series_count > 0 || suite->tally.runs > 0) && suite->job_count > 0) {
            judge_broken_jobs(analysis, suite);
        }
    }
}
