#include "iotrace/analysis/findings.h"

/* Of the I/O time. Less is left to the table of checks. */
#define SLIGHT_SHARE 0.02

static bool reaches(Limit limit, double time, double runtime)
{
    return time >= limit.share * runtime && time >= limit.seconds;
}

PrSeverity severity_of_loss(const Context *context, double time, double runtime)
{
    if (reaches(context->critical, time, runtime)) {
        return PR_CRITICAL;
    }
    return reaches(context->warning, time, runtime) ? PR_WARNING : PR_INFO;
}

PrSeverity severity_of_outcome(const Context *context, const Outcome *outcome, double runtime)
{
    if (!outcome->check->is_necessary) {
        return isnan(outcome->time_lost) ? PR_INFO
                                         : severity_of_loss(context, outcome->importance, runtime);
    }
    return severity_of_loss(context, outcome->time_lost, runtime) > PR_INFO ? PR_WARNING : PR_INFO;
}

static void relate_nodes(const Run *run, const JobFacts *job)
{
    PrDict *hosts = pr_dict_create();
    pr_dict_add(hosts, pr_text_of(UNKNOWN_HOST));
    for (const Process *process = run->processes; process < run->processes + run->process_count;
         process++) {
        size_t known = pr_dict_count(hosts);
        if (pr_dict_add(hosts, pr_text_of(process->host)) == known) {
            pr_relate(run->context->source, (PrEntity){"job", job->name},
                      PR_ABOUT({"node", process->host}), job->start, job->end);
        }
    }
    pr_dict_destroy(hosts);
}

/* Darshan has only the user's number, so a name that the scheduler knows comes first. */
static const char *user_of(const Run *run, const JobFacts *job)
{
    PrSource *source = run->context->source;
    PrEntity entity = {"job", job->name};
    size_t count = 0;
    const char *const *users = pr_related(source, entity, "user", 0, 0, &count);
    if (count > 0 && !pr_is_digit(users[0][0])) {
        return users[0];
    }
    if (run->user != NULL) {
        pr_relate(source, entity, PR_ABOUT({"user", run->user}), job->start, job->end);
    }
    return run->user;
}

JobFacts findings_introduce(const Analysis *analysis, const char *trace_name)
{
    const Run *run = analysis->run;
    JobFacts job = {.name = run->job != NULL ? run->job : trace_name, .runtime = run->runtime};
    job.subject = pr_intern_format("%s %s", run->job != NULL ? "Job" : "The run", job.name);
    if (run->start != PR_NULL_INT) {
        job.start = run->start;
        job.end = run_end(run);
    }
    job.user = user_of(run, &job);
    relate_nodes(run, &job);
    if (run->left_out != NULL) {
        pr_could_not_examine(
            run->context->source, NULL, PR_ABOUT({"job", job.name}),
            pr_intern_format("The log of job %s has data in %s that this release cannot read.",
                             job.name, run->left_out));
    }
    return job;
}

void findings_report_fact(const Context *context, const JobFacts *job, PrEntity where,
                          double time_lost, PrFact fact)
{
    const PrEntity about[] = {{"job", job->name}, where, {0}};
    const PrEntity concerns[] = {{"user", job->user}, {0}};
    fact.about = fact.about != NULL ? fact.about : about;
    fact.concerns = concerns;
    fact.says.subject = fact.says.subject != NULL ? fact.says.subject : job->subject;
    fact.start = job->start;
    fact.end = job->end;
    fact.has_ended = true;
    if (time_lost > 0 && job->runtime > 0) {
        fact.impact =
            (PrImpact){.seconds_per_run = time_lost, .share = fmin(time_lost / job->runtime, 1)};
    }
    pr_report(context->source, &fact);
}

static const Outcome *cause_of(const Outcome *symptom, Outcomes outcomes)
{
    const Outcome *cause = outcomes.items;
    while (cause->check != symptom->cause) {
        cause++;
    }
    return cause;
}

/* A symptom is only a note, since mending its cause mends it too. */
static void report_outcome(const Analysis *analysis, const JobFacts *job, Outcomes outcomes,
                           size_t place)
{
    const Outcome *outcome = &outcomes.items[place];
    const Check *check = outcome->check;
    PrFact fact = {
        .says = {.severity = severity_of_outcome(analysis->context, outcome, job->runtime),
                 .id = check->name,
                 .message = outcome->detail,
                 .advice = outcome->advice,
                 .chart = outcome->chart != NULL ? outcome->chart : CHECKS_TABLE,
                 .weight = 1 / (double)(place + 2)},
        .trouble = check->trouble,
        .figures = outcome->figures.unit != NULL ? &outcome->figures : NULL};
    double time_lost = outcome->time_lost;
    if (outcome->cause != NULL) {
        const Outcome *cause = cause_of(outcome, outcomes);
        time_lost = fmin(time_lost, cause->time_lost);
        fact.says.advice = cause->advice;
        fact.says.severity = PR_INFO;
    }
    bool is_in_checks = strcmp(fact.says.chart, CHECKS_TABLE) == 0;
    findings_report_fact(analysis->context, job,
                         is_in_checks ? (PrEntity){"check", check->name} : outcome->where,
                         time_lost, fact);
}

static void report_all_clear(const Analysis *analysis, const JobFacts *job)
{
    const Summary *summary = &analysis->summary;
    PrFact fact = {
        .says = {.id = "overview", .message = "The trace holds no calls on files.", .weight = 1},
        .trouble = "had little to gain in I/O"};
    Limit least = analysis->context->warning;
    const char *verdict =
        least.share * summary->runtime < least.seconds
            ? pr_intern_format("No check found %s to save.", pr_figure(least.seconds, "s"))
            : pr_intern_format("No check found %s of the runtime to save.",
                               pr_figure(least.share, "ratio"));
    if (measures_calls(&analysis->sum) > 0) {
        fact.says.message = pr_intern_format(
            "I/O took %s, or %s of the runtime. %s", pr_figure(summary->io_time, "s"),
            pr_figure(summary_share(summary, summary->io_time), "ratio"), verdict);
    }
    findings_report_fact(analysis->context, job, (PrEntity){"check", "all"}, 0, fact);
}

static void report_partial(const Context *context, const JobFacts *job, const char *module)
{
    PrFact fact = {
        .says =
            {.severity = PR_WARNING,
             .id = "partial",
             .message =
                 "Darshan ran out of room and left some files out, so the totals are lower bounds.",
             .advice =
                 "Raise DARSHAN_MODMEM, or MAX_RECORDS in Darshan's config file, and run again."},
        .trouble = "left only a partial log"};
    findings_report_fact(context, job, (PrEntity){"module", module}, 0, fact);
}

/* Nothing is told of a run with next to no I/O time. Necessary work is left out beside a worse
 * fault. An outcome whose cost is unknown is told only beside others that matter. */
static bool is_worth_reporting(const Analysis *analysis, Outcomes outcomes, const Outcome *outcome,
                               bool is_clear)
{
    const Outcome *worst = outcomes.items;
    if (!outcome->is_flagged || analysis->summary.io_time < analysis->context->warning.seconds ||
        (outcome->check->is_necessary && !worst->check->is_necessary &&
         severity_of_outcome(analysis->context, worst, analysis->summary.runtime) > PR_INFO)) {
        return false;
    }
    return isnan(outcome->time_lost)
               ? !is_clear
               : outcome->time_lost >= SLIGHT_SHARE * analysis->summary.io_time;
}

void findings_report(const Analysis *analysis, const JobFacts *job, Outcomes outcomes)
{
    const Context *context = analysis->context;
    bool is_clear = true;
    for (size_t i = 0; i < outcomes.count && outcomes.items[i].is_flagged; i++) {
        is_clear =
            is_clear && severity_of_outcome(context, &outcomes.items[i], job->runtime) == PR_INFO;
    }
    size_t reported = is_clear;
    if (is_clear) {
        report_all_clear(analysis, job);
    }
    for (size_t i = 0; i < outcomes.count; i++) {
        if (!is_worth_reporting(analysis, outcomes, &outcomes.items[i], is_clear)) {
            pr_examined(context->source, outcomes.items[i].check->name,
                        PR_ABOUT({"job", job->name}));
        } else if (reported++ < context->most_findings) {
            report_outcome(analysis, job, outcomes, i);
        }
    }
    if (analysis->summary.is_partial) {
        report_partial(context, job, run_partial_module(analysis->run));
    }
}
