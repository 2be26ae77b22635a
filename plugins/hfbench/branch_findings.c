/* A benchmark's newest run is of another branch, and worse. It fails nothing, but it may be the
 * reader's own. */
#include "hfbench/facts.h"
#include "hfbench/findings.h"
#include "hfbench/gate.h"
#include "hfbench/wording.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { LASTING_RUNS = 3, LEVEL_RUNS = 5, NOISE_RUNS = 30, NOISES_PER_STEP = 4 };

/* pytest-benchmark saves a developer's runs in .benchmarks. A CI job's own runs are gated. */
static bool was_made_here(const Analysis *analysis, const Run *run)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    return !analysis->is_ci_job &&
           ((run->host != NULL && strcmp(run->host, host) == 0) ||
            (run->tool == TOOL_PYTEST && strstr(run->file, ".benchmarks/") != NULL));
}

/* The values of the main line's last `most` runs. Returns how many there are. */
static size_t recent_values(const Series *series, size_t most, double *values)
{
    size_t count = series->length < most ? series->length : most;
    for (size_t i = 0; i < count; i++) {
        values[i] = series->line[series->length - count + i]->measure->value;
    }
    return count;
}

/* The main line's level if the newest branch has stepped away from it for the worse; else NaN.
 * A short line hardly shows its noise, and gates nothing, so there it takes a jump. */
static double level_left_behind(const Analysis *analysis, const Series *series)
{
    if (series->length == 0 || series->point_count <= LEVEL_RUNS ||
        series->better == PR_BETTER_NEITHER) {
        return NAN;
    }
    double values[NOISE_RUNS];
    double noise = pr_noise(values, recent_values(series, NOISE_RUNS, values));
    double level = pr_quantile(values, recent_values(series, LEVEL_RUNS, values), 0.5);
    bool is_short = series->length < LEVEL_RUNS;
    size_t needed = is_short ? 1 : LASTING_RUNS;
    double share = is_short ? analysis->options.max_jump : analysis->options.min_change;
    double least = fmax(share * fabs(level), NOISES_PER_STEP * noise);
    const Run *newest = series->points[series->point_count - 1].run;
    size_t worse = 0;
    for (size_t i = series->point_count; i-- > 0 && worse < needed;) {
        const Point *point = &series->points[i];
        if (point->run->lane != newest->lane || point->run->branch != newest->branch) {
            continue;
        }
        if (!(worse_by(series->better, level, point->measure->value) > least)) {
            break;
        }
        worse++;
    }
    return worse == needed && newest->branch != NULL ? level : (double)NAN;
}

static PrFact fact_of_branch(const Analysis *analysis, const Group *group, const Run *run,
                             const char *metric)
{
    PrFact fact = gate_fact(analysis, group, run, metric);
    fact.says.id = RULE_NOT_GATED;
    fact.says.severity = was_made_here(analysis, run) ? PR_WARNING : PR_INFO;
    fact.says.advice = "Look into it before the change is merged. To fail a CI job on this run, "
                       "give its commit as --commit.";
    return fact;
}

/* Returns whether there was something to tell. */
static bool judge_series(const Analysis *analysis, const Series *series, const Run *run)
{
    const Point *point = &series->points[series->point_count - 1];
    const Measure *measure = point->measure;
    if (point->run != run || run->is_broken || run->is_accepted) {
        return false;
    }
    double level = measure->breach == BREACH_BASELINE ? measure->baseline
                                                      : level_left_behind(analysis, series);
    if (!isfinite(relative_change(level, measure->value))) {
        return false;
    }
    const char *place = run->branch != NULL
                            ? pr_keep_format(analysis->source, "on the branch %s", run->branch)
                            : pr_keep_format(analysis->source, "in a %s run", word_lane(run));
    PrFact fact = fact_of_branch(analysis, series->group, run, series->name);
    fact.says.message = pr_keep_format(
        analysis->source, "The %s of %s is %s %s, %s worse than the usual %s.", measure->label,
        group_phrase(series->group), pr_figure(measure->value, measure->unit), place,
        word_share(relative_change(level, measure->value)), pr_figure(level, measure->unit));
    fact.says.chart = facts_chart(analysis, series);
    fact.trouble = pr_keep_format(analysis->source, "did worse %s", place);
    facts_set_figures(analysis, &fact, measure, level, measure->value);
    pr_report(analysis->source, &fact);
    return true;
}

static void judge_run(const Analysis *analysis, const Group *group, const Run *run)
{
    bool is_told = false;
    for (size_t i = group->first_series; i < group->first_series + group->series_count; i++) {
        is_told |= judge_series(analysis, &analysis->series.items[i], run);
    }
    if (!is_told && status_fails(run->status)) {
        PrFact fact = fact_of_branch(analysis, group, run, NULL);
        fact.says.message = pr_keep_format(analysis->source, "%s has the status %s.",
                                           word_run(group, run), status_name(run->status));
        fact.trouble = "failed on another branch";
        pr_report(analysis->source, &fact);
    }
}

void findings_of_branches(const Analysis *analysis)
{
    const History *history = &analysis->history;
    bool *is_seen = pr_allocate(history->lineage_count, sizeof *is_seen);
    for (size_t i = history->run_count; i-- > 0;) {
        const Run *run = &history->runs[i];
        if (run->is_reported && !is_seen[run->lineage] && run->lane != LANE_MAIN &&
            !(run->is_on_trial && status_fails(run->status))) {
            judge_run(analysis, &analysis->groups.items[analysis->groups.of_run[i]], run);
        }
        is_seen[run->lineage] |= run->is_reported;
    }
    free(is_seen);
}
