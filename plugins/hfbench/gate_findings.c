/* What the gate has to say about the runs on trial, and the newest of the main branch. */
#include "hfbench/facts.h"
#include "hfbench/findings.h"
#include "hfbench/gate.h"
#include "hfbench/wording.h"

/* A reason to doubt a run as a whole. */
typedef struct Doubt {
    const char *rule;
    const char *trouble;
    const char *predicate; /* follows the run's name */
    const char *advice;
} Doubt;

enum { DOUBT_RECIPE, DOUBT_FAILED, DOUBT_KEYS, DOUBT_BASELINE, DOUBT_ATTEMPTS, DOUBT_COUNT };

static const Doubt DOUBTS[DOUBT_COUNT] = {
    [DOUBT_RECIPE] = {"recipe-mismatch", "used a recipe that is not approved",
                      "cannot be compared. Its recipe is not the one approved for this version",
                      "Restore the recipe, raise benchmark_version, or accept the commit."},
    [DOUBT_FAILED] = {"benchmark-failed", "failed to run", "failed, and measured nothing",
                      "See the log of the job that wrote it."},
    [DOUBT_KEYS] = {"cohort-incomplete", "lack cohort keys",
                    "cannot be compared. It lacks some of the six cohort keys",
                    "See the log of the job that wrote it."},
    [DOUBT_BASELINE] = {"no-baseline", "have no baseline",
                        "has no baseline to compare with, so a regression would go unseen",
                        "Mark a sound run as baseline_eligible, or accept its commit."},
    [DOUBT_ATTEMPTS] = {"failed-attempts", "had failed attempts", NULL,
                        "See the benchmark's own output."},
};

/* A run that is not the main branch's newest is known by what it was, and leaves with its period.
 */
static PrEntity entity_of(const Run *run)
{
    if (run->is_newest) {
        return NO_ENTITY;
    }
    return run->commit != NULL ? (PrEntity){"commit", short_commit(run->commit)}
                               : (PrEntity){"lane", word_lane(run)};
}

PrFact gate_fact(const Analysis *analysis, const Group *group, const Run *run, const char *metric)
{
    return (PrFact){
        .says.subject = group_phrase(group),
        .says.chart = status_fails(run->status) ? "failures" : "series",
        .says.url = run_url(analysis, run),
        .about = facts_about(analysis, group, metric, entity_of(run)),
        .start = run->time != PR_NULL_INT ? run->time : 0,
        .end = run->time != PR_NULL_INT ? run->time : 0,
        .has_ended = !run->is_newest,
    };
}

/* A pull request on trial must not hide that the main branch fails. */
static PrSeverity severity_of_failure(const Run *run)
{
    return run->is_on_trial ? PR_CRITICAL : PR_WARNING;
}

PrSeverity gate_severity(const Run *run, const Measure *measure)
{
    bool fails = status_fails(run->status) && !run->is_broken && measure->breach >= BREACH_BASELINE;
    return fails ? severity_of_failure(run) : PR_INFO;
}

static const char *word_breach(const Analysis *analysis, const Measure *measure)
{
    const char *value = pr_figure(measure->value, measure->unit);
    if (measure->breach == BREACH_LIMIT) {
        return pr_keep_format(analysis->source, "Its %s is %s, above the limit of %s.",
                              measure->label, value, pr_figure(measure->limit, measure->unit));
    }
    return pr_keep_format(
        analysis->source, "Its %s is %s, %s %s the usual %s, and %s is allowed.", measure->label,
        value, word_share(relative_change(measure->baseline, measure->value)),
        measure->value > measure->baseline ? "above" : "below",
        pr_figure(measure->baseline, measure->unit), word_share(measure->tolerance.share));
}

PrFinding gate_finding(const Analysis *analysis, const Group *group, const Run *run,
                       const Measure *measure, const Run *first)
{
    PrFinding says = gate_fact(analysis, group, run, NULL).says;
    says.id = RULE_REGRESSION;
    says.severity = gate_severity(run, measure);
    says.message = pr_keep_format(analysis->source, "%s is worse than allowed. %s",
                                  word_run(group, run), word_breach(analysis, measure));
    says.advice = "Run it again to rule out a disturbance.";
    if (measure->breach != BREACH_LIMIT) {
        says.advice = pr_keep_format(analysis->source, "%s %s", says.advice,
                                     word_acceptance(analysis, group, first));
    }
    return says;
}

static void judge_measure(const Analysis *analysis, const Group *group, const Run *run,
                          const Measure *measure)
{
    PrFact fact = gate_fact(analysis, group, run, measure->label);
    bool is_in_series = run->is_newest && measure->is_on_line;
    if (gate_severity(run, measure) != PR_INFO && !is_in_series) {
        fact.says = gate_finding(analysis, group, run, measure, run);
        fact.trouble = "got worse";
    } else if (measure->breach == BREACH_UNGATED && run->status == STATUS_PASS) {
        fact.says.id = RULE_NOT_GATED;
        fact.says.message = pr_keep_format(
            analysis->source, "%s passes only because a metric is exempt from the check. %s",
            word_run(group, run), word_breach(analysis, measure));
        fact.has_ended = true;
    } else {
        if (!is_in_series && !isnan(measure->tolerance.share)) {
            pr_examined(analysis->source, RULE_REGRESSION, fact.about);
        }
        return;
    }
    facts_set_figures(analysis, &fact, measure, gate_reference(measure), measure->value);
    pr_report(analysis->source, &fact);
}

/* DOUBT_COUNT if there is none. */
static size_t doubt_of(const Run *run)
{
    if (run->status == STATUS_RECIPE_MISMATCH) {
        return DOUBT_RECIPE;
    }
    if (run->is_broken && (run->status == STATUS_INFRA_ERROR || !(run->failures > 0))) {
        return DOUBT_FAILED;
    }
    if (run->status == STATUS_INFRA_ERROR) {
        return DOUBT_KEYS;
    }
    if (run->status == STATUS_CALIBRATION_NEEDED && run->is_on_trial) {
        return DOUBT_BASELINE;
    }
    return run->failures > 0 ? DOUBT_ATTEMPTS : DOUBT_COUNT;
}

static void judge_run(const Analysis *analysis, const Group *group, const Run *run)
{
    PrFact fact = gate_fact(analysis, group, run, NULL);
    size_t doubt = doubt_of(run);
    for (size_t i = 0; run->is_newest && i < DOUBT_COUNT; i++) {
        if (i != doubt) {
            pr_examined(analysis->source, DOUBTS[i].rule, fact.about);
        }
    }
    if (doubt == DOUBT_COUNT) {
        return;
    }
    const char *predicate = DOUBTS[doubt].predicate;
    if (doubt == DOUBT_ATTEMPTS) {
        const char *noun = run->tool == TOOL_SERVING ? "failed request" : "failed attempt";
        predicate = pr_keep_format(analysis->source, "had %s, so its figures may mislead",
                                   pr_counted((int64_t)run->failures, noun));
    }
    fact.says.id = DOUBTS[doubt].rule;
    fact.says.severity =
        status_fails(run->status) && doubt < DOUBT_BASELINE ? severity_of_failure(run) : PR_WARNING;
    fact.says.message = pr_keep_format(analysis->source, "%s %s.", word_run(group, run), predicate);
    fact.says.advice = DOUBTS[doubt].advice;
    fact.trouble = DOUBTS[doubt].trouble;
    pr_report(analysis->source, &fact);
}

static bool was_compared(const History *history, const Run *run)
{
    const Measure *measures = run_measures(history, run);
    bool has_reference = run->status == STATUS_ACCEPTED || status_fails(run->status);
    for (size_t i = 0; i < run->measure_count; i++) {
        has_reference |= !isnan(measures[i].baseline) || !isnan(measures[i].limit);
    }
    return has_reference;
}

/* Whoever names a commit expects a verdict on it. */
static void check_commit_was_compared(const Analysis *analysis)
{
    const History *history = &analysis->history;
    for (size_t i = 0; i < history->run_count; i++) {
        if (history->runs[i].is_on_trial && was_compared(history, &history->runs[i])) {
            pr_examined(analysis->source, "gate", NULL);
            return;
        }
    }
    pr_could_not_examine(analysis->source, "gate", NULL,
                         pr_keep_format(analysis->source,
                                        "No result of commit %s has a baseline, so nothing was "
                                        "checked. To start one, accept the commit.",
                                        analysis->options.commit));
}

void findings_of_gate(const Analysis *analysis)
{
    const History *history = &analysis->history;
    for (size_t i = 0; i < history->run_count; i++) {
        const Run *run = &history->runs[i];
        const Group *group = &analysis->groups.items[analysis->groups.of_run[i]];
        bool is_told = run->is_reported ? run->is_on_trial || run->is_newest
                                        : run->is_on_trial && status_fails(run->status);
        if (!is_told) {
            continue;
        }
        judge_run(analysis, group, run);
        for (size_t j = 0; j < run->measure_count; j++) {
            judge_measure(analysis, group, run, &run_measures(history, run)[j]);
        }
    }
    if (analysis->options.gate == GATE_NONE) {
        return;
    }
    if (analysis->options.commit != NULL) {
        check_commit_was_compared(analysis);
    } else if (analysis->misses_request) {
        pr_could_not_examine(analysis->source, "gate", NULL,
                             "This CI job is for a pull request, but no run has the job's commit. "
                             "Pass the commit that was measured as --commit.");
    } else {
        findings_of_branches(analysis);
    }
}
