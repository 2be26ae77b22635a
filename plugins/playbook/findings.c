#include "playbook/results.h"

/* The message starts with the subject, so that it stands alone on a terminal. */
static void add(const Inquiry *inquiry, const char *id, PrFinding finding)
{
    finding.id = pr_intern_format("%s/%s", inquiry->playbook->name, id);
    finding.message = pr_intern_format("%s. %s", finding.subject, finding.message);
    pr_finding(inquiry->source, &finding);
}

static void add_for_check(const Inquiry *inquiry, const Check *check, PrSeverity severity,
                          double weight)
{
    const Question *question = check->question;
    const char *subject = question->category != NULL
                              ? pr_intern_format("Likely cause: %s", question->title)
                              : question->title;
    add(inquiry, question->id,
        (PrFinding){severity, NULL, subject, check->evidence, question->advice,
                    results_chart_of(check), .weight = weight});
}

static bool is_cause(const Check *check)
{
    return check->question->category != NULL;
}

static void explain_symptom(const Inquiry *inquiry)
{
    add_for_check(inquiry, &inquiry->checks[0], PR_WARNING, 1);
    bool is_explained = false;
    for (size_t i = 1; i < inquiry->check_count; i++) {
        const Check *check = &inquiry->checks[i];
        if (check->verdict == SUPPORTED && is_cause(check)) {
            add_for_check(inquiry, check, PR_WARNING, 0.8);
            is_explained = true;
        } else if (!is_cause(check)) {
            const char *advice = check->verdict == NO_DATA ? check->question->advice : NULL;
            add(inquiry, check->question->id,
                (PrFinding){PR_INFO, NULL, check->question->title, check->evidence, advice,
                            results_chart_of(check), .weight = 0.5});
        }
    }
    if (!is_explained) {
        add(inquiry, "unexplained",
            (PrFinding){PR_WARNING, NULL, "No cause found",
                        "None of the checks that have data explains it.", .chart = "verdicts",
                        .weight = 0.8});
    }
}

/* What was not measured must not pass for healthy. */
static void report_gaps(const Inquiry *inquiry)
{
    const char *titles = NULL;
    for (size_t i = 1; i < inquiry->check_count; i++) {
        const Check *check = &inquiry->checks[i];
        if (check->verdict == NO_DATA && is_cause(check)) {
            titles = pr_intern_format("%s%s%s", titles != NULL ? titles : "",
                                      titles != NULL ? "; " : "", check->question->title);
        }
    }
    if (titles != NULL) {
        add(inquiry, "gaps",
            (PrFinding){PR_INFO, NULL, "Not checked, for lack of data",
                        pr_intern_format("%s.", titles),
                        "Record the missing signals, or map your own names with 'signal'.",
                        .chart = "gaps"});
    }
}

void results_write_findings(const Inquiry *inquiry)
{
    const Check *symptom = &inquiry->checks[0];
    if (symptom->verdict == SUPPORTED) {
        explain_symptom(inquiry);
    } else if (symptom->verdict == NO_DATA) {
        add(inquiry, "unknown",
            (PrFinding){PR_WARNING, NULL,
                        pr_intern_format("Cannot tell: %s", symptom->question->title),
                        symptom->evidence, .chart = "verdicts", .weight = 1});
    } else if (symptom->aside != NULL) {
        add(inquiry, "other",
            (PrFinding){PR_WARNING, NULL, "A problem of another kind", symptom->evidence,
                        symptom->aside, results_chart_of(symptom), .weight = 1});
    }
    report_gaps(inquiry);
    if (inquiry->runs[RUN].workload != inquiry->runs[BASELINE].workload) {
        add(inquiry, "workloads",
            (PrFinding){PR_WARNING, NULL, "Different workloads",
                        "The run and the baseline have different workload digests, so the "
                        "comparison is only exploratory.",
                        "Choose a baseline of the same workload.", .chart = "compared"});
    }
}
