#include "iotrace/analysis/findings.h"

#define CRITICAL_SHARE 0.25
#define CRITICAL_SECONDS 10
#define WARNING_SHARE 0.05
#define WARNING_SECONDS 1
/* Of the I/O time. Less is left to the table of checks. */
#define SLIGHT_SHARE 0.02

PrSeverity severity_of_loss(double time, double runtime)
{
    if (time >= CRITICAL_SHARE * runtime && time >= CRITICAL_SECONDS) {
        return PR_CRITICAL;
    }
    return time >= WARNING_SHARE * runtime && time >= WARNING_SECONDS ? PR_WARNING : PR_INFO;
}

PrSeverity severity_of_outcome(const Outcome *outcome, double runtime)
{
    PrSeverity severity = severity_of_loss(outcome->time_lost, runtime);
    return outcome->check->is_necessary && severity == PR_CRITICAL ? PR_WARNING : severity;
}

static const char *cost_sentence(const Analysis *analysis, const Outcome *outcome)
{
    if (isnan(outcome->time_lost)) {
        return "";
    }
    return pr_intern_format(
        " That %s %s, %s of the runtime.", outcome->check->is_necessary ? "takes" : "costs up to",
        pr_figure(outcome->time_lost, "s"),
        pr_figure(share_of(outcome->time_lost, analysis->summary.runtime), "ratio"));
}

/* The weights keep the order of the outcomes, and leave room for the overview above them. */
static void report_outcome(const Analysis *analysis, const Outcome *outcome, size_t place)
{
    const Context *context = analysis->context;
    PrFinding finding = {
        .severity = severity_of_outcome(outcome, analysis->summary.runtime),
        .id = outcome->check->name,
        .subject = outcome->check->title,
        .message = pr_intern_format("%s%s", outcome->detail, cost_sentence(analysis, outcome)),
        .advice = outcome->advice,
        .chart = outcome->check->chart,
        .weight = 1 / (double)(place + 2)};
    pr_finding(context->source, &finding);
}

static void report_all_clear(const Analysis *analysis)
{
    const Context *context = analysis->context;
    const Summary *summary = &analysis->summary;
    PrFinding finding = {.id = "overview",
                         .subject = "Little to gain",
                         .message = "The trace holds no POSIX or STDIO calls.",
                         .weight = 1};
    if (measures_calls(&analysis->sum) > 0) {
        finding.message = pr_intern_format(
            "I/O takes %s, %s of the runtime, and no check finds much time to save.",
            pr_figure(summary->io_time, "s"),
            pr_figure(share_of(summary->io_time, summary->runtime), "ratio"));
    }
    pr_finding(context->source, &finding);
}

static void report_partial(const Context *context)
{
    PrFinding finding = {
        .severity = PR_WARNING,
        .id = "partial",
        .subject = "Partial log",
        .message =
            "Darshan ran out of room and left some files out, so the totals are lower bounds.",
        .advice = "Raise DARSHAN_MODMEM, or MAX_RECORDS in Darshan's config file, and run again."};
    pr_finding(context->source, &finding);
}

static bool is_worth_reporting(const Analysis *analysis, const Outcome *outcome)
{
    const Summary *summary = &analysis->summary;
    if (isnan(outcome->time_lost)) {
        return outcome->is_flagged &&
               severity_of_loss(summary->io_time, summary->runtime) > PR_INFO;
    }
    return outcome->is_flagged && outcome->time_lost >= SLIGHT_SHARE * summary->io_time;
}

void findings_report(const Analysis *analysis, Outcomes outcomes)
{
    bool is_clear = true;
    for (size_t i = 0; i < outcomes.count && outcomes.items[i].is_flagged; i++) {
        is_clear = is_clear &&
                   severity_of_outcome(&outcomes.items[i], analysis->summary.runtime) == PR_INFO;
    }
    size_t reported = 0;
    if (is_clear) {
        report_all_clear(analysis);
        reported++;
    }
    for (size_t i = 0; i < outcomes.count && reported < analysis->context->most_findings; i++) {
        if (is_worth_reporting(analysis, &outcomes.items[i])) {
            report_outcome(analysis, &outcomes.items[i], reported++);
        }
    }
    if (analysis->summary.is_partial) {
        report_partial(analysis->context);
    }
}
