#include "playbook/output.h"

static bool is_cause(const Check *check)
{
    return check->question->category != NULL;
}

/* A run is over, so its findings are neither ongoing nor recovered in the report on the next. */
static void report(const Comparison *comparison, const char *id, PrFact fact)
{
    const RunFacts *run = &comparison->runs[RUN];
    fact.says.id = comparison_rule(comparison, id);
    if (fact.says.subject == NULL) {
        fact.says.subject = pr_intern_format("Run %s", run->id);
    }
    fact.about = PR_ABOUT({"run", run->id});
    fact.has_ended = true;
    if (fact.start == 0 && run->start != PR_NULL_INT && run->end != PR_NULL_INT) {
        fact.start = run->start;
        fact.end = run->end;
    }
    pr_report(comparison->source, &fact);
}

static PrEvidence evidence_of(const Comparison *comparison, const Figure *figure)
{
    PrArena *arena = pr_arena(comparison->source);
    PrTime *times = pr_arena_allocate(arena, BIN_COUNT, sizeof *times);
    double *values = pr_arena_allocate(arena, BIN_COUNT, sizeof *values);
    PrEvidence evidence = {figure_timeline_title(figure), figure->unit, times, .values = values};
    Windows windows = figure_windows(comparison, figure);
    for (size_t bin = 0; windows.origin != PR_NULL_INT && bin < BIN_COUNT; bin++) {
        if (!isnan(figure->value.values[bin])) {
            times[evidence.count] =
                windows.origin + llround((double)bin * windows.seconds * (double)PR_SECOND);
            values[evidence.count++] = figure->value.values[bin];
        }
    }
    return evidence;
}

/* What running at the baseline's speed would give back. */
static PrImpact impact_of(const Comparison *comparison, const Check *check, const Figure *figure)
{
    const RunFacts *run = &comparison->runs[RUN];
    double value = figure->value.values[OVERALL];
    double before = figure->reference.values[OVERALL];
    double share = check->lost_share;
    if (share == 0 && figure->is_speed) {
        share = 1 - value / before;
    }
    if (!(share > 0)) {
        bool is_wait = pr_text_is(pr_text_of(figure->unit), "s") && value > before;
        return (PrImpact){.seconds_per_run = is_wait ? value - before : 0};
    }
    bool is_timed = run->start != PR_NULL_INT && run->end != PR_NULL_INT;
    double seconds = is_timed ? (double)(run->end - run->start) / (double)PR_SECOND : 0;
    return (PrImpact){.seconds_per_run = share * seconds, .share = share};
}

static void report_check(const Comparison *comparison, const Check *check, double weight)
{
    const Question *question = check->question;
    const Suspect *suspect = &comparison->suspect;
    bool is_local = !check->is_setback && !suspect->is_one_of_many;
    PrFact fact = {.says = {PR_WARNING, .message = check->evidence, .advice = check->advice,
                            .chart = output_chart_of(check), .weight = weight},
                   .trouble = check->trouble,
                   .concerns = PR_ABOUT({"node", is_local ? suspect->node : NULL},
                                        {"rank", is_local ? suspect->rank : NULL},
                                        {"benchmark", comparison->runs[RUN].benchmark})};
    const Figure *lead = check_lead(check);
    PrFigures figures = {0};
    if (lead != NULL) {
        figures =
            (PrFigures){lead->value.values[OVERALL], lead->reference.values[OVERALL], lead->unit};
        fact.figures = &figures;
        fact.evidence = evidence_of(comparison, lead);
        fact.impact = is_cause(check) ? fact.impact : impact_of(comparison, check, lead);
    }
    if (is_cause(check)) {
        fact.says.subject = pr_intern_format("Likely cause: %s", question->title);
        fact.says.message = pr_intern_format("%s. %s", fact.says.subject, check->evidence);
    }
    report(comparison, question->id, fact);
}

static void report_remark(const Comparison *comparison, const char *id, PrFinding says)
{
    says.message = pr_intern_format("%s. %s", says.subject, says.message);
    report(comparison, id, (PrFact){.says = says});
}

static const char *describe_experiment(const Check *check)
{
    static const char *const RESULTS[] = {[NO_DATA] = "No experiment has tested this",
                                          [NOT_SUPPORTED] =
                                              "The experiment did not win the loss back",
                                          [SUPPORTED] = "The experiment won the loss back"};
    return RESULTS[check->verdict];
}

static void report_causes(const Comparison *comparison)
{
    const char **unchecked = pr_allocate(comparison->check_count, sizeof *unchecked);
    size_t unchecked_count = 0;
    bool is_explained = false;
    for (size_t i = 1; i < comparison->check_count; i++) {
        const Check *check = &comparison->checks[i];
        if (is_cause(check) && check->verdict == SUPPORTED) {
            report_check(comparison, check, 0.8);
            is_explained = true;
        } else if (is_cause(check) && check->verdict == NO_DATA) {
            unchecked[unchecked_count++] = check->question->title;
        } else if (!is_cause(check) && !check->is_setback &&
                   comparison->checks[0].verdict == SUPPORTED) {
            report_remark(comparison, check->question->id,
                          (PrFinding){PR_INFO, NULL, describe_experiment(check), check->evidence,
                                      check->verdict == NO_DATA ? check->advice : NULL,
                                      output_chart_of(check), .weight = 0.5});
        }
    }
    if (!is_explained) {
        report_remark(comparison, "unexplained",
                      (PrFinding){PR_INFO, NULL, "No cause was found",
                                  "None of the checks that have data explains it.",
                                  .chart = "verdicts", .weight = 0.8});
    }
    if (unchecked_count > 0) {
        report_remark(
            comparison, "gaps",
            (PrFinding){PR_INFO, NULL,
                        pr_intern_format("%s could not be checked",
                                         pr_counted((int64_t)unchecked_count, "cause")),
                        pr_intern_format("There is no data for: %s.",
                                         pr_listed(unchecked, unchecked_count, unchecked_count)),
                        "Record the missing signals, or map your own names with 'signal'.",
                        .chart = "gaps"});
    }
    free(unchecked);
}

void output_write_findings(const Comparison *comparison)
{
    const Check *symptom = &comparison->checks[0];
    for (size_t i = 0; i < comparison->check_count; i++) {
        const Check *check = &comparison->checks[i];
        if (check->verdict == SUPPORTED && (i == 0 || check->is_setback)) {
            report_check(comparison, check, i == 0 ? 1 : 0.9);
        } else if (check->verdict == NOT_SUPPORTED) {
            comparison_examined(comparison, check->question->id);
        }
    }
    if (symptom->verdict == NO_DATA) {
        pr_could_not_examine(comparison->source, comparison_rule(comparison, "symptom"),
                             PR_ABOUT({"run", comparison->runs[RUN].id}), symptom->evidence);
    }
    if (comparison->is_worse) {
        report_causes(comparison);
    }
    if (comparison->runs[RUN].workload != comparison->runs[BASELINE].workload) {
        report_remark(comparison, "workloads",
                      (PrFinding){PR_WARNING, NULL, "The baseline ran another workload",
                                  "The figures may differ for that reason alone.",
                                  "Choose a baseline of the same workload.", .chart = "compared"});
    }
}
