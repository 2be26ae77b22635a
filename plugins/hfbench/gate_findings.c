/* A finding for each run on trial that the gate has something to say about. */
#include "hfbench/findings.h"
#include "hfbench/gate.h"
#include "hfbench/wording.h"

#include <stdlib.h>

static const char *word_run(const Run *run)
{
    static const char *const KINDS[] = {
        [LANE_MAIN] = "run", [LANE_PULL_REQUEST] = "pull-request run", [LANE_LOCAL] = "local run"};
    if (run->commit == NULL) {
        return pr_intern_format("The newest %s", KINDS[run->lane]);
    }
    return pr_intern_format("The %s at %s", KINDS[run->lane], short_commit(run->commit));
}

static void append_breach(PrBuffer *text, const Measure *measure)
{
    const char *value = pr_figure(measure->value, measure->unit);
    if (measure->breach == BREACH_LIMIT) {
        pr_append_format(text, "%s is %s, above its limit of %s", measure->label, value,
                         pr_figure(measure->limit, measure->unit));
        return;
    }
    pr_append_format(text, "%s is %s, %s %s its baseline (%s allowed)", measure->label, value,
                     word_share(relative_change(measure->baseline, measure->value)),
                     measure->value > measure->baseline ? "above" : "below",
                     word_share(measure->tolerance.share));
}

/* The run's breaches from `least` up, as text; NULL if there are none. */
static const char *word_breaches(const Analysis *analysis, const Run *run, Breach least)
{
    const Measure *measures = run_measures(&analysis->history, run);
    PrBuffer text = {0};
    for (size_t i = 0; i < run->measure_count; i++) {
        if (measures[i].breach >= least) {
            pr_append(&text, pr_text_of(text.size > 0 ? "; " : ""));
            append_breach(&text, &measures[i]);
        }
    }
    return keep_buffer(&text);
}

static double weight_of(const Analysis *analysis, const Run *run)
{
    const Measure *measures = run_measures(&analysis->history, run);
    double largest = 0;
    for (size_t i = 0; i < run->measure_count; i++) {
        if (measures[i].breach != BREACH_NONE) {
            largest = fmax(largest, fabs(relative_change(measures[i].baseline, measures[i].value)));
        }
    }
    return largest / (1 + largest);
}

/* The message is what follows the run's name, and NULL if all is well. */
static PrFinding explain(const Analysis *analysis, const Run *run)
{
    const char *breaches = word_breaches(analysis, run, BREACH_BASELINE);
    const char *ungated = word_breaches(analysis, run, BREACH_UNGATED);
    switch (run->status) {
    case STATUS_FAIL:
    case STATUS_REGRESSION:
        return (PrFinding){.message = pr_intern_format("fails the gate: %s", breaches),
                           .advice =
                               "Run it again to rule out a disturbance. If the shift is intended, "
                               "set accept to the commit or date at which it began."};
    case STATUS_RECIPE_MISMATCH:
        return (PrFinding){
            .message =
                "fails the gate: its recipe is not the one approved for this benchmark version",
            .advice = "Restore the recipe, raise benchmark_version, or accept the commit."};
    case STATUS_INFRA_ERROR:
        return (PrFinding){.message = run->is_broken
                                          ? "fails the gate: the benchmark itself failed"
                                          : "fails the gate: it lacks some of the six cohort keys",
                           .advice = "See the log of the job that wrote it."};
    case STATUS_CALIBRATION_NEEDED:
        return (PrFinding){.message = "has no baseline, so the gate cannot catch a regression",
                           .advice =
                               "Mark a sound run as baseline_eligible, or accept its commit."};
    case STATUS_PASS:
        return (PrFinding){
            .message = ungated == NULL
                           ? NULL
                           : pr_intern_format("passes, but only because a metric is not gated: %s",
                                              ungated)};
    default:
        return (PrFinding){0};
    }
}

static void add_finding(const Analysis *analysis, size_t index, PrSeverity severity)
{
    const Run *run = &analysis->history.runs[index];
    const Group *group = &analysis->groups.items[analysis->groups.of_run[index]];
    PrFinding finding = explain(analysis, run);
    finding.severity = status_fails(run->status) ? severity : PR_INFO;
    if (finding.message == NULL && run->failures > 0) {
        finding.severity = PR_WARNING;
        finding.message = pr_intern_format(
            "had %s failed %s%s, so its figures may mislead", pr_figure(run->failures, NULL),
            run->tool == TOOL_SERVING ? "request" : "attempt", run->failures > 1 ? "s" : "");
        finding.advice = "See the benchmark's own output.";
    }
    if (finding.message == NULL) {
        return;
    }
    finding.subject = group_phrase(group);
    finding.id = pr_intern_format("gate/%s/%s", group_title(group),
                                  run->lane == LANE_MAIN ? "main" : "branch");
    finding.message =
        pr_intern_format("%s of %s %s", word_run(run), finding.subject, finding.message);
    finding.chart = status_fails(run->status) ? "failures" : "series";
    finding.url = run_url(analysis, run);
    finding.weight = weight_of(analysis, run);
    pr_finding(analysis->source, &finding);
}

/* A newer pull request that passes must not hide that the main branch fails. */
void findings_of_gate(const Analysis *analysis)
{
    const History *history = &analysis->history;
    bool *has_main = pr_allocate(history->lineage_count, sizeof *has_main);
    for (size_t i = history->run_count; i-- > 0;) {
        const Run *run = &history->runs[i];
        bool is_newest_main = run->is_reported && run->lane == LANE_MAIN && !has_main[run->lineage];
        has_main[run->lineage] |= is_newest_main;
        if (run->is_on_trial) {
            add_finding(analysis, i, PR_CRITICAL);
        } else if (is_newest_main && status_fails(run->status)) {
            add_finding(analysis, i, PR_WARNING);
        }
    }
    free(has_main);
}
