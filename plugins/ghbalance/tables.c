/* Each table's columns, followed by the function that gives its rows in the same order. */
#include "ghbalance/tables.h"

#define COLUMN(name, type, label, unit, better, role) \
    {                                                 \
        name, type, label, unit, better, role         \
    }
#define WHEN COLUMN("time", PR_TIME, "Time", NULL, PR_BETTER_NEITHER, PR_ROLE_TIME)
#define KEY(name, type, label) COLUMN(name, type, label, NULL, PR_BETTER_NEITHER, PR_ROLE_KEY)
#define PLAIN(name, type, label) COLUMN(name, type, label, NULL, PR_BETTER_NEITHER, PR_ROLE_VALUE)
#define TEXT(name, label) PLAIN(name, PR_TEXT, label)
#define COUNT(name, label) PLAIN(name, PR_INT, label)
#define SECONDS(name, label) COLUMN(name, PR_REAL, label, "s", PR_BETTER_LOWER, PR_ROLE_VALUE)
#define RATIO(name, label) COLUMN(name, PR_REAL, label, "ratio", PR_BETTER_LOWER, PR_ROLE_VALUE)
#define SUITE KEY("suite", PR_TEXT, "Suite")
#define SHARD KEY("shard", PR_INT, "Shard")
#define TEST KEY("test", PR_TEXT, "Test"), TEXT("label", "Test")
#define LINK TEXT("url", "Link")

#define FIGURE_COLUMNS                                                             \
    SECONDS("median", "Median"), SECONDS("p90", "p90"), SECONDS("max", "Longest"), \
        RATIO("spread", "Spread"), RATIO("trend", "Trend")
#define FIGURE_CELLS(figures)                                                  \
    pr_real((figures).median), pr_real((figures).p90), pr_real((figures).max), \
        pr_real((figures).spread), pr_real((figures).trend)
#define RATE_COLUMNS                                                    \
    RATIO("retry_rate", "Retried"), RATIO("timeout_rate", "Timed out"), \
        RATIO("failure_rate", "Failed")
#define RATE_CELLS(tally)                                                       \
    rate((tally).retried, (tally).runs), rate((tally).timed_out, (tally).runs), \
        rate((tally).failed, (tally).runs)

#define ADD_ROW(table, columns, ...)                                                  \
    do {                                                                              \
        const PrValue row[] = {__VA_ARGS__};                                          \
        _Static_assert(PR_COUNT(row) == PR_COUNT(columns), "a cell for each column"); \
        pr_add_row(table, row);                                                       \
    } while (false)

static PrValue count(size_t number)
{
    return pr_int((int64_t)number);
}

static PrValue rate(size_t part, size_t whole)
{
    return pr_real(ratio_of((double)part, (double)whole));
}

static const PrColumn ATTEMPTS[] = {
    WHEN,
    TEXT("run", "Run"),
    TEXT("workflow", "Workflow"),
    TEXT("commit", "Commit"),
    TEXT("job", "Job"),
    SUITE,
    SHARD,
    TEST,
    TEXT("group", "Class or package"),
    SECONDS("elapsed", "Elapsed"),
    SECONDS("estimate", "Estimate"),
    TEXT("outcome", "Outcome"),
    PLAIN("retried", PR_BOOL, "Retried"),
    LINK,
};

static void emit_attempts(const Analysis *analysis, PrTable *table)
{
    for (size_t i = 0; i < analysis->history->attempt_count; i++) {
        const Attempt *attempt = &analysis->history->attempts[i];
        const Job *job = job_of_attempt(analysis, attempt);
        ADD_ROW(table, ATTEMPTS, pr_int(job->time), pr_text(job->run.key),
                pr_text(job->run.workflow), pr_text(job->run.commit), pr_text(job->name),
                pr_text(job->suite), pr_int(job->shard), pr_text(attempt->test),
                pr_text(analysis->tests[attempt->test_number].label), pr_text(attempt->group),
                pr_real(attempt->elapsed), pr_real(attempt->estimate),
                pr_text(outcome_name(attempt->outcome)), pr_int(attempt->was_retried),
                pr_text(job->url));
    }
}

static const PrColumn PARTS[] = {
    WHEN,
    TEXT("job", "Job"),
    KEY("level", PR_TEXT, "Level"),
    KEY("name", PR_TEXT, "Name"),
    SECONDS("elapsed", "Elapsed"),
    TEXT("outcome", "Outcome"),
};

static void emit_parts(const Analysis *analysis, PrTable *table)
{
    for (size_t i = 0; i < analysis->history->part_count; i++) {
        const Attempt *part = &analysis->history->parts[i];
        const Job *job = job_of_attempt(analysis, part);
        if (part->level == LEVEL_UNNAMED) {
            continue;
        }
        ADD_ROW(table, PARTS, pr_int(job->time), pr_text(job->name),
                pr_text(part->level == LEVEL_PACKAGE ? "package" : "subtest"),
                pr_text(part->written), pr_real(part->elapsed),
                pr_text(outcome_name(part->outcome)));
    }
}

static const PrColumn JOBS[] = {
    WHEN,
    TEXT("run", "Run"),
    TEXT("workflow", "Workflow"),
    TEXT("branch", "Branch"),
    TEXT("event", "Event"),
    TEXT("commit", "Commit"),
    KEY("job_id", PR_INT, "Job id"),
    TEXT("job", "Job"),
    SUITE,
    SHARD,
    TEXT("conclusion", "Conclusion"),
    SECONDS("queue", "Queue time"),
    SECONDS("duration", "Duration"),
    SECONDS("test_time", "Test time"),
    COUNT("attempts", "Attempts"),
    TEXT("log", "Log"),
    LINK,
    COUNT("run_attempt", "Attempt of the run"),
    PLAIN("broke_off", PR_BOOL, "Broke off"),
    COUNT("test_runs", "Tests run"),
    COUNT("failed_runs", "Tests failed"),
};

static void emit_jobs(const Analysis *analysis, PrTable *table)
{
    static const char *const LOGS[LOG_STATE_COUNT] = {"read", "none", "gone", "not fetched"};
    for (size_t i = 0; i < analysis->history->job_count; i++) {
        const Job *job = &analysis->history->jobs[i];
        ADD_ROW(table, JOBS, pr_int(job->time), pr_text(job->run.key), pr_text(job->run.workflow),
                pr_text(job->run.branch), pr_text(job->run.event), pr_text(job->run.commit),
                pr_int(job->id), pr_text(job->name), pr_text(job->suite), pr_int(job->shard),
                pr_text(job->conclusion), pr_real(seconds_between(job->created, job->started)),
                pr_real(seconds_between(job->started, job->completed)),
                pr_real(job->attempt_count > 0 ? job->test_seconds : NAN),
                count(job->attempt_count), pr_text(LOGS[job->log]), pr_text(job->url),
                pr_int(job->run_attempt), pr_int(job->has_broken_off), count(job->test_runs),
                count(job->failed_runs));
    }
}

static const PrColumn BALANCE[] = {
    COUNT("rank", "Rank"),
    KEY("filename", PR_TEXT, "Test file"),
    TEXT("test_name", "Test"),
    SECONDS("max_gap", "Largest gap"),
    SECONDS("max_elapsed", "Elapsed"),
    SECONDS("max_estimated", "Estimate"),
    COUNT("total_runs", "Passes"),
    TEXT("label", "Test"),
    TEXT("job", "Job"),
    LINK,
};

static void emit_balance(const Analysis *analysis, PrTable *table)
{
    for (size_t i = 0; i < analysis->ranked_count; i++) {
        const Test *test = analysis->ranking[i];
        const Job *job = job_of_attempt(analysis, test->worst);
        ADD_ROW(table, BALANCE, count(i + 1), pr_text(test->name),
                pr_text(test_short_name(test->name)), pr_real(attempt_gap(test->worst)),
                pr_real(test->worst->elapsed), pr_real(test->worst->estimate), count(test->passes),
                pr_text(test->label), pr_text(job->name), pr_text(job->url));
    }
}

static const PrColumn TESTS[] = {
    SUITE,
    TEST,
    COUNT("runs", "Runs"),
    COUNT("passes", "Passes"),
    FIGURE_COLUMNS,
    RATE_COLUMNS,
    SECONDS("estimate", "Estimate"),
    SECONDS("suggested", "Suggested"),
    TEXT("verdict", "Verdict"),
    LINK,
};

static void emit_tests(const Analysis *analysis, PrTable *table)
{
    static const char *const VERDICTS[] = {[VERDICT_NONE] = NULL,
                                           [VERDICT_FAIR] = "fair",
                                           [VERDICT_UNDER] = "too low",
                                           [VERDICT_OVER] = "too high"};
    for (size_t i = 0; i < analysis->series_count; i++) {
        const Series *series = &analysis->series[i];
        const Test *test = &analysis->tests[series->test];
        const Attempt *linked = series->last_retried ? series->last_retried : series->last;
        linked = series->last_failure != NULL ? series->last_failure : linked;
        linked = series->last_timeout != NULL ? series->last_timeout : linked;
        if (linked != NULL) {
            ADD_ROW(table, TESTS, pr_text(analysis->suites[series->suite].name),
                    pr_text(test->name), pr_text(test->label), count(series->tally.runs),
                    count(series->passes.count), FIGURE_CELLS(series->passes),
                    RATE_CELLS(series->tally), pr_real(series->estimate),
                    pr_real(series->suggested), pr_text(VERDICTS[series->verdict]),
                    pr_text(job_of_attempt(analysis, linked)->url));
        }
    }
}

static const PrColumn CHANGES[] = {
    WHEN,
    SUITE,
    TEST,
    SECONDS("before", "Before"),
    SECONDS("after", "After"),
    RATIO("change", "Change"),
    PLAIN("slowdown", PR_BOOL, "Slowdown"),
    TEXT("previous_commit", "Last commit before"),
    TEXT("commit", "First commit after"),
    LINK,
    TEXT("change_kind", "Kind"),
};

static const char *kind_of(const Step *step)
{
    return step->kind == PR_SHIFT_STEP ? "step" : "creep";
}

static void emit_changes(const Analysis *analysis, PrTable *table)
{
    for (size_t i = 0; i < analysis->step_count; i++) {
        const Step *step = &analysis->steps[i];
        const Test *test = &analysis->tests[step->series->test];
        const Job *job = job_of_attempt(analysis, step->first);
        ADD_ROW(table, CHANGES, pr_int(job->time), pr_text(job->suite), pr_text(test->name),
                pr_text(test->label), pr_real(step->before), pr_real(step->after),
                pr_real(ratio_of(step->after - step->before, step->before)),
                pr_int(step->is_slowdown),
                pr_text(job_of_attempt(analysis, step->previous)->run.commit),
                pr_text(job->run.commit), pr_text(job->url), pr_text(kind_of(step)));
    }
}

static const PrColumn SLOWER_TESTS[] = {
    SUITE,
    TEST,
    KEY("change_kind", PR_TEXT, "Kind"),
    PLAIN("since", PR_TIME, "Since"),
    SECONDS("before", "Before"),
    SECONDS("after", "Now"),
    RATIO("change", "Change"),
    TEXT("commit", "Commit"),
    LINK,
};

static void emit_slower_tests(const Analysis *analysis, PrTable *table)
{
    for (size_t i = 0; i < analysis->slowdown_count; i++) {
        const Step *step = &analysis->slowdowns[i];
        const Test *test = &analysis->tests[step->series->test];
        const Job *job = job_of_attempt(analysis, step->first);
        ADD_ROW(table, SLOWER_TESTS, pr_text(job->suite), pr_text(test->name), pr_text(test->label),
                pr_text(kind_of(step)), pr_int(job->time), pr_real(step->before),
                pr_real(step->after), pr_real(ratio_of(step->after - step->before, step->before)),
                pr_text(step->kind == PR_SHIFT_STEP ? job->run.commit : NULL), pr_text(job->url));
    }
}

static const PrColumn SUITE_RUNS[] = {
    WHEN,
    TEXT("run", "Run"),
    SUITE,
    COUNT("shards", "Shards"),
    SECONDS("test_time", "Test time"),
    SECONDS("slowest", "Slowest shard"),
    SECONDS("wait", "Lost to waiting"),
    SECONDS("idle", "Idle shard time"),
    PLAIN("complete", PR_BOOL, "Complete"),
    LINK,
};

static void emit_suite_runs(const Analysis *analysis, PrTable *table)
{
    for (size_t i = 0; i < analysis->round_count; i++) {
        const Round *round = &analysis->rounds[i];
        const Job *job = round->slowest;
        bool is_sharded = round->shard_count > 1;
        ADD_ROW(table, SUITE_RUNS, pr_int(job->time), pr_text(job->run.key), pr_text(job->suite),
                count(round->shard_count), pr_real(round->test_seconds), pr_real(job->test_seconds),
                pr_real(is_sharded ? round_wait(round) : NAN),
                pr_real(is_sharded ? round_idle(round) : NAN), pr_int(!round->has_trouble),
                pr_text(job->url));
    }
}

static const PrColumn SUITES[] = {
    SUITE,
    COUNT("runs", "Runs"),
    COUNT("tests", "Tests"),
    COUNT("shards", "Shards"),
    FIGURE_COLUMNS,
    RATE_COLUMNS,
    SECONDS("wait", "Lost to waiting"),
    SECONDS("idle", "Idle shard time"),
    SECONDS("queue", "Queue time"),
    SECONDS("duration", "Job duration"),
    SECONDS("overhead", "Outside tests"),
    COUNT("planned_shards", "Planned shards"),
    SECONDS("current", "Now"),
    SECONDS("planned", "Planned"),
    SECONDS("saving", "Saving"),
    SECONDS("one_fewer", "One shard fewer"),
    SECONDS("one_more", "One shard more"),
    LINK,
};

static void emit_suites(const Analysis *analysis, PrTable *table)
{
    for (size_t i = 0; i < analysis->suite_count; i++) {
        const Suite *suite = &analysis->suites[i];
        const Plan *plan = &suite->plan;
        if (suite->model != NULL) {
            ADD_ROW(table, SUITES, pr_text(suite->name), count(suite->round_count),
                    count(suite->test_count), count(suite->model->shard_count),
                    FIGURE_CELLS(suite->slowest), RATE_CELLS(suite->tally), pr_real(suite->wait),
                    pr_real(suite->idle), pr_real(suite->queue), pr_real(suite->duration),
                    pr_real(suite->overhead),
                    plan->shard_count > 0 ? count(plan->shard_count) : pr_null(PR_INT),
                    pr_real(plan->current), pr_real(plan->planned), pr_real(plan_saving(plan)),
                    pr_real(plan->one_fewer), pr_real(plan->one_more),
                    pr_text(suite->model->slowest->url));
        }
    }
}

static const PrColumn SHARDS[] = {
    SUITE,
    SHARD,
    SECONDS("current", "Now"),
    SECONDS("planned", "Planned"),
    COUNT("planned_tests", "Planned tests"),
};

static void emit_shards(const Analysis *analysis, PrTable *table)
{
    for (size_t i = 0; i < analysis->suite_count; i++) {
        const Suite *suite = &analysis->suites[i];
        for (size_t k = 0; k < suite->plan.load_count; k++) {
            const ShardLoad *load = &suite->plan.loads[k];
            ADD_ROW(table, SHARDS, pr_text(suite->name), pr_int(load->number),
                    pr_real(load->current), pr_real(load->planned), count(load->tests));
        }
    }
}

static const PrColumn PLAN[] = {
    SUITE,
    TEST,
    SECONDS("seconds", "Usual time"),
    COUNT("current_shard", "Shard now"),
    COUNT("shard", "Planned shard"),
};

static void emit_plan(const Analysis *analysis, PrTable *table)
{
    for (size_t i = 0; i < analysis->suite_count; i++) {
        const Suite *suite = &analysis->suites[i];
        for (size_t k = 0; k < suite->plan.count; k++) {
            const Placement *placement = &suite->plan.placements[k];
            const Test *test = &analysis->tests[placement->series->test];
            ADD_ROW(table, PLAN, pr_text(suite->name), pr_text(test->name), pr_text(test->label),
                    pr_real(placement->seconds), pr_int(placement->current),
                    pr_int(placement->planned));
        }
    }
}

#define SPEC(name, columns, bulk, summary)              \
    {                                                   \
        name, summary, columns, PR_COUNT(columns), bulk \
    }

const PrTableSpec GHBALANCE_TABLES[] = {
    SPEC("attempts", ATTEMPTS, true, "Every attempt at a test"),
    SPEC("parts", PARTS, true, "Go's subtests and packages, which count in no total"),
    SPEC("jobs", JOBS, true, "Every job, with its queue time and duration"),
    SPEC("balance", BALANCE, false, "Tests ranked by their largest gap over the estimate"),
    SPEC("tests", TESTS, false, "Figures for each test in each suite"),
    SPEC("changes", CHANGES, false, "Steps and creep in a test's time"),
    SPEC("slower_tests", SLOWER_TESTS, false, "Slowdowns that are neither mended nor accepted"),
    SPEC("suite_runs", SUITE_RUNS, true, "Every run of a suite, with the time lost to waiting"),
    SPEC("suites", SUITES, false, "Figures for each suite, and what its plan would save"),
    SPEC("shards", SHARDS, false, "Each shard's test time, now and as planned"),
    SPEC("plan", PLAN, false, "The shard proposed for each test"),
    {0},
};

void tables_emit(const Analysis *analysis)
{
    static void (*const EMITTERS[])(const Analysis *, PrTable *) = {
        emit_attempts,     emit_parts,      emit_jobs,   emit_balance, emit_tests, emit_changes,
        emit_slower_tests, emit_suite_runs, emit_suites, emit_shards,  emit_plan,
    };
    _Static_assert(PR_COUNT(EMITTERS) + 1 == PR_COUNT(GHBALANCE_TABLES), "one for each table");
    for (size_t i = 0; i < PR_COUNT(EMITTERS); i++) {
        const char *name = GHBALANCE_TABLES[i].name;
        EMITTERS[i](analysis, pr_table_open(analysis->history->source, name, NULL, 0));
    }
}
