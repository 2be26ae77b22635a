#include "slurm/review/findings.h"

const char *hours_text(double hours)
{
    return pr_figure(round(hours), NULL);
}

const char *share_text(double share)
{
    return pr_intern_format("%.0f%%", 100 * share);
}

static const PrEntity *accounts_of(const Subject *subject)
{
    PrSource *source = subject->ledger->source;
    const PrPeriod *period = pr_period(source);
    size_t count = 0;
    const char *const *names = NULL;
    if (strcmp(subject->about[0].kind, "user") == 0) {
        names =
            pr_related(source, subject->about[0], "account", period->start, period->end, &count);
    }
    PrEntity *accounts = pr_arena_allocate(pr_arena(source), count + 1, sizeof *accounts);
    for (size_t i = 0; i < count; i++) {
        accounts[i] = (PrEntity){"account", names[i]};
    }
    return accounts;
}

PrFact subject_fact(const Subject *subject, PrSeverity severity, const char *rule)
{
    const PrPeriod *period = pr_period(subject->ledger->source);
    PrFact fact = {.says = {severity, rule, subject->group->name, .chart = subject->table},
                   .about = subject->about,
                   .concerns = accounts_of(subject),
                   .has_ended = true};
    for (size_t i = 0; i < subject->group->count; i++) {
        const Booking *booking = subject->group->bookings[i];
        PrTime start = 0;
        PrTime end = 0;
        if (booking->is_in_period && !booking->only_waited &&
            run_span(&booking->run, &start, &end)) {
            start = start > period->start ? start : period->start;
            end = end < period->end ? end : period->end;
            fact.start = fact.start == 0 || start < fact.start ? start : fact.start;
            fact.end = end > fact.end ? end : fact.end;
        }
    }
    return fact;
}

static Subject subject_at(const Ledger *ledger, const Groups *groups, size_t index)
{
    const char *kind = kind_name(groups->kind);
    return (Subject){ledger,
                     &groups->items[index],
                     {{kind, groups->items[index].name}},
                     pr_intern_format("by_%s", kind)};
}

void findings_report(const Ledger *ledger, bool has_logs)
{
    Groups owners = groups_by(ledger, KIND_USER);
    owners = owners.count > 0 ? owners : groups_by(ledger, KIND_ACCOUNT);
    for (size_t i = 0; i < owners.count; i++) {
        Subject subject = subject_at(ledger, &owners, i);
        judge_gpu_use(&subject);
        judge_requests(&subject);
        judge_endings(&subject);
    }
    Groups nodes = groups_by(ledger, KIND_NODE);
    for (size_t i = 0; i < nodes.count; i++) {
        Subject subject = subject_at(ledger, &nodes, i);
        judge_node(&subject);
    }
    judge_coverage(ledger, &owners, has_logs);
}
