/* Findings about a series' main line: regressions, creep, slow hosts, and other changes. */
#include "hfbench/changes.h"
#include "hfbench/coincidences.h"
#include "hfbench/facts.h"
#include "hfbench/findings.h"
#include "hfbench/gate.h"
#include "hfbench/wording.h"

#define RULE_CHANGE "change"
#define RULE_CREEP "creep"
#define RULE_SLOW_HOST "slow-host"

/* A host that was slow within so few runs of the start was never seen to be faster. */
enum { FEWEST_RUNS_BEFORE = 5 };

/* The changes of one kind that still hold. */
typedef struct Open {
    const Change *first; /* its `before` is the last good level */
    const Change *last;
    size_t count;
} Open;

static bool is_worse_step(const Change *change)
{
    return change->kind == PR_SHIFT_STEP && !change->is_in_doubt;
}

static bool is_worse_creep(const Change *change)
{
    return change->kind == PR_SHIFT_CREEP && !change->is_in_doubt;
}

static bool is_in_doubt(const Change *change)
{
    return change->is_in_doubt;
}

static Open open_changes(const Series *series, bool (*is_of_kind)(const Change *change))
{
    Open open = {0};
    for (size_t i = 0; !series->group->is_retired && i < series->change_count; i++) {
        const Change *change = &series->changes[i];
        if (is_of_kind(change) && change_is_open(change)) {
            open.first = open.count++ == 0 ? change : open.first;
            open.last = change;
        }
    }
    return open;
}

/* What tells `run` from `other`: its commit, else its time, else its file. */
static const char *word_place(const Analysis *analysis, const Run *run, const Run *other)
{
    if (run->commit != NULL && other->commit != NULL && run->commit != other->commit) {
        return short_commit(run->commit);
    }
    return run->time != other->time ? word_time(analysis, run->time, other->time) : run->file;
}

/* "The latency of M rose 15% WHEN, from 20 s to 23 s." */
static const char *word_move(const Analysis *analysis, const Series *series, const char *verb,
                             const char *when, double before, double after)
{
    const Measure *measure = series->latest->measure;
    double share = relative_change(before, after);
    return pr_keep_format(analysis->source, "The %s of %s %s%s%s %s, from %s to %s.",
                          measure->label, group_phrase(series->group), verb,
                          isnan(share) ? "" : " ", isnan(share) ? "" : word_share(share), when,
                          pr_figure(before, measure->unit), pr_figure(after, measure->unit));
}

/* The commits are named only if nothing else changed with them. */
static const char *when_of_step(const Analysis *analysis, const Change *step, bool names_commits)
{
    const Run *earlier = step->last_before->run;
    const Run *later = step->first_after->run;
    if (!names_commits && later->time != PR_NULL_INT) {
        return pr_keep_format(analysis->source, "on %s", word_day(analysis, later->time));
    }
    return pr_keep_format(analysis->source, "between %s and %s",
                          word_place(analysis, earlier, later),
                          word_place(analysis, later, earlier));
}

static const char *advice_on_commits(const Analysis *analysis, const Group *group,
                                     const Change *step)
{
    const char *earlier = step->last_before->run->commit;
    const char *later = step->first_after->run->commit;
    if (earlier == NULL || later == NULL) {
        return "Look for what changed between those runs, in the code or on the machine.";
    }
    if (earlier == later) {
        return "Both runs are of one commit, so look at the machine and its software.";
    }
    return pr_keep_format(analysis->source, "Review the commits %s..%s. %s", short_commit(earlier),
                          short_commit(later),
                          word_acceptance(analysis, group, step->first_after->run));
}

static void add_sentence(const Analysis *analysis, PrFact *fact, const char *sentence)
{
    fact->says.message = pr_keep_format(analysis->source, "%s %s", fact->says.message, sentence);
}

static PrFact fact_of_step(const Analysis *analysis, const Series *series, const Change *step)
{
    PrFact fact = facts_of_move(analysis, series, step->index, step->before, step->after);
    fact.coincidences = coincidences_at(analysis->source, series, step->index);
    fact.says.advice = facts_advice_on(analysis, fact.coincidences);
    bool names_commits = fact.says.advice == NULL;
    fact.says.message =
        word_move(analysis, series, step->after > step->before ? "rose" : "fell",
                  when_of_step(analysis, step, names_commits), step->before, step->after);
    if (names_commits) {
        fact.says.advice = advice_on_commits(analysis, series->group, step);
        fact.says.url = change_url(analysis, step);
    }
    if (names_commits && fact.concerns != NULL && fact.concerns->name != NULL) {
        fact.says.advice = pr_keep_format(analysis->source,
                                          "%s Every run since was on %s, so try another host too.",
                                          fact.says.advice, fact.concerns->name);
    }
    return fact;
}

static PrFact fact_of_creep(const Analysis *analysis, const Series *series, const Change *first,
                            const Change *last)
{
    const Run *start = first->last_before->run;
    const Run *end = last->first_after->run;
    int64_t days = start->time != PR_NULL_INT ? (end->time - start->time + PR_DAY / 2) / PR_DAY : 0;
    const char *span = days > 1 ? pr_counted(days, "day")
                                : pr_counted(last->first_after - first->last_before + 1, "run");
    PrFact fact = facts_of_move(analysis, series, first->index, first->before, last->after);
    fact.says.message =
        word_move(analysis, series, last->after > first->before ? "crept up" : "crept down",
                  pr_keep_format(analysis->source, "in %s", span), first->before, last->after);
    fact.says.advice = pr_keep_format(
        analysis->source, "No single run stands out, so profile an old commit beside a new one. %s",
        word_acceptance(analysis, series->group, end));
    return fact;
}

/* Where the runs that now fail the gate began. */
static size_t start_of_failures(const Series *series)
{
    size_t index = series->length - 1;
    while (index > 0 && series->line[index - 1]->measure->breach >= BREACH_BASELINE) {
        index--;
    }
    return index;
}

static PrFact fact_of_failure(const Analysis *analysis, const Series *series)
{
    const Point *newest = series->line[series->length - 1];
    size_t index = start_of_failures(series);
    PrFact fact = facts_of_move(analysis, series, index, gate_reference(newest->measure),
                                newest->measure->value);
    PrFinding says = gate_finding(analysis, series->group, newest->run, newest->measure,
                                  series->line[index]->run);
    says.weight = fact.says.weight;
    says.chart = series->has_chart ? fact.says.chart : says.chart;
    fact.says = says;
    fact.coincidences = coincidences_at(analysis->source, series, index);
    const char *advice = facts_advice_on(analysis, fact.coincidences);
    fact.says.advice = advice != NULL ? advice : says.advice;
    return fact;
}

static PrFact fact_of_regression(const Analysis *analysis, const Series *series, Open open)
{
    PrFact fact = fact_of_step(analysis, series, open.last);
    const Measure *measure = series->latest->measure;
    double good = open.first->before;
    if (open.count > 1 || word_share(relative_change(good, open.last->left)) !=
                              word_share(relative_change(good, open.last->after))) {
        add_sentence(analysis, &fact,
                     pr_keep_format(analysis->source,
                                    open.last->is_in_doubt
                                        ? "It is now %s, and was %s at first."
                                        : "It is now %s, and its last good level is %s.",
                                    pr_figure(open.last->left, measure->unit),
                                    pr_figure(good, measure->unit)));
    }
    facts_set_figures(analysis, &fact, measure, good, open.last->left);
    return fact;
}

/* A series without a run in the period keeps its findings, but cannot show that it recovered. */
static void tell_examined(const Analysis *analysis, const Series *series, const char *rule)
{
    const Point *newest = series->line[series->length - 1];
    const PrEntity *about = facts_about(analysis, series->group, series->name, NO_ENTITY);
    if (series->is_accepted || series->group->is_retired) {
        pr_examined(analysis->source, rule, about);
    } else if (newest->run->is_reported) {
        pr_measured(analysis->source, rule, about, newest->measure->value);
    }
}

static PrSeverity severity_at_gate(const Series *series)
{
    const Point *newest = series->line[series->length - 1];
    bool is_current = newest->run->is_on_trial || !series->group->is_retired;
    return newest->run->is_newest && is_current ? gate_severity(newest->run, newest->measure)
                                                : PR_INFO;
}

static const char *word_excess(const Measure *measure)
{
    if (measure->breach == BREACH_LIMIT) {
        return pr_intern_format("The newest run is above the limit of %s.",
                                pr_figure(measure->limit, measure->unit));
    }
    return pr_intern_format("The newest run is worse by more than the %s allowed.",
                            word_share(measure->tolerance.share));
}

static void judge_steps(const Analysis *analysis, const Series *series)
{
    Open open = open_changes(series, is_worse_step);
    PrSeverity at_gate =
        series->line[series->length - 1]->is_on_slow_host ? PR_INFO : severity_at_gate(series);
    if (open.count == 0 && at_gate == PR_INFO) {
        tell_examined(analysis, series, RULE_REGRESSION);
        return;
    }
    PrFact fact = open.count > 0 ? fact_of_regression(analysis, series, open)
                                 : fact_of_failure(analysis, series);
    if (open.count > 0 && at_gate != PR_INFO) {
        add_sentence(analysis, &fact, word_excess(series->line[series->length - 1]->measure));
    }
    fact.says.id = RULE_REGRESSION;
    fact.says.severity = at_gate == PR_CRITICAL ? PR_CRITICAL : PR_WARNING;
    fact.trouble = "got worse";
    pr_report(analysis->source, &fact);
}

static void judge_creep(const Analysis *analysis, const Series *series)
{
    Open open = open_changes(series, is_worse_creep);
    if (open.count == 0) {
        tell_examined(analysis, series, RULE_CREEP);
        return;
    }
    PrFact fact = fact_of_creep(analysis, series, open.first, open.last);
    fact.says.id = RULE_CREEP;
    fact.says.severity = PR_WARNING;
    fact.trouble = "got worse little by little";
    pr_report(analysis->source, &fact);
}

static void judge_doubts(const Analysis *analysis, const Series *series)
{
    Open open = open_changes(series, is_in_doubt);
    if (open.count == 0) {
        pr_examined(analysis->source, RULE_CHANGE,
                    facts_about(analysis, series->group, series->name, NO_ENTITY));
        return;
    }
    PrFact fact = open.last->kind == PR_SHIFT_STEP
                      ? fact_of_regression(analysis, series, open)
                      : fact_of_creep(analysis, series, open.first, open.last);
    fact.says.id = RULE_CHANGE;
    fact.says.severity = PR_WARNING;
    fact.says.advice = "Its name does not say whether higher or lower is better. Name it in "
                       "higher_is_better or lower_is_better, or accept the change.";
    fact.trouble = "changed a lot";
    fact.impact = (PrImpact){0};
    pr_report(analysis->source, &fact);
}

static void report_slow_host(const Analysis *analysis, const Series *series, const SlowHost *slow)
{
    const Measure *measure = series->latest->measure;
    PrFact fact = facts_of_move(analysis, series, slow->index, slow->elsewhere, slow->value);
    fact.about = facts_about(analysis, series->group, series->name, (PrEntity){"node", slow->host});
    fact.trouble = "did worse on one host";
    fact.says.id = RULE_SLOW_HOST;
    fact.says.severity = slow->index >= FEWEST_RUNS_BEFORE ? PR_WARNING : PR_INFO;
    if (series->line[series->length - 1]->run->host == slow->host &&
        severity_at_gate(series) > fact.says.severity) {
        fact.says.severity = severity_at_gate(series);
    }
    fact.says.message = pr_keep_format(
        analysis->source,
        "The %s of %s is worse on %s alone. Its last %s there gave %s, against %s elsewhere.",
        measure->label, group_phrase(series->group), slow->host,
        pr_counted((int64_t)slow->runs, "run"), pr_figure(slow->value, measure->unit),
        pr_figure(slow->elsewhere, measure->unit));
    fact.says.advice = pr_keep_format(
        analysis->source, "Check the cooling, clocks and other load of %s.", slow->host);
    pr_report(analysis->source, &fact);
}

static void judge_hosts(const Analysis *analysis, const Series *series)
{
    for (size_t i = 0; !series->group->is_retired && i < series->slow_host_count; i++) {
        report_slow_host(analysis, series, &series->slow_hosts[i]);
    }
    PrDict *seen = pr_dict_create();
    for (size_t i = series->length; i-- > 0 && series->line[i]->run->is_reported;) {
        const char *host = series->line[i]->run->host;
        size_t known = pr_dict_count(seen);
        if (host != NULL && number_texts(seen, &host, 1) == known &&
            !series->line[i]->is_on_slow_host) {
            pr_measured(
                analysis->source, RULE_SLOW_HOST,
                facts_about(analysis, series->group, series->name, (PrEntity){"node", host}),
                series->line[i]->measure->value);
        }
    }
    pr_dict_destroy(seen);
}

/* A change that asks nothing of the reader is news for its own period only. */
static void tell_change(const Analysis *analysis, const Series *series, const Change *change)
{
    PrFact fact = change->kind == PR_SHIFT_STEP ? fact_of_step(analysis, series, change)
                                                : fact_of_creep(analysis, series, change, change);
    const Run *start = series->line[change->index]->run;
    const char *place = start->commit != NULL ? short_commit(start->commit) : start->file;
    fact.about = facts_about(analysis, series->group, series->name,
                             (PrEntity){change->kind == PR_SHIFT_STEP ? "step" : "creep",
                                        start->time != PR_NULL_INT
                                            ? word_time(analysis, start->time, start->time)
                                            : place});
    fact.is_good_news = change->verdict == VERDICT_BETTER && !change->is_undone;
    fact.says.id = fact.is_good_news ? "improvement" : RULE_CHANGE;
    fact.trouble = fact.is_good_news ? "got better" : "changed";
    fact.says.advice = NULL;
    fact.impact = (PrImpact){0};
    fact.has_ended = true;
    if (change->is_undone) {
        add_sentence(analysis, &fact, "It has since gone back.");
    } else if (change->is_accepted && change->verdict == VERDICT_WORSE) {
        add_sentence(analysis, &fact, "This is accepted.");
    }
    pr_report(analysis->source, &fact);
}

void findings_of_series(const Analysis *analysis)
{
    for (size_t i = 0; i < analysis->series.count; i++) {
        const Series *series = &analysis->series.items[i];
        if (series->length == 0) {
            continue;
        }
        judge_steps(analysis, series);
        judge_creep(analysis, series);
        judge_doubts(analysis, series);
        judge_hosts(analysis, series);
        for (size_t j = 0; j < series->change_count; j++) {
            const Change *change = &series->changes[j];
            if (change->first_after->run->is_reported &&
                (!change_is_open(change) || series->group->is_retired)) {
                tell_change(analysis, series, change);
            }
        }
    }
}
