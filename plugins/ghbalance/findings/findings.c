#include "ghbalance/findings/findings.h"

#include "ghbalance/findings/rules.h"

void rule_passes(const Analysis *analysis, const char *rule, const PrEntity *about)
{
    const History *history = analysis->history;
    if (history->shortfalls[SHORTFALL_MISSED] == NULL &&
        history->shortfalls[SHORTFALL_ATTEMPTS] == NULL) {
        pr_examined(history->source, rule, about);
    }
}

const char *words_for_share(size_t part, size_t whole, const char *noun)
{
    if (whole == 1) {
        return pr_intern_format("its only %s", noun);
    }
    const char *all = pr_counted((int64_t)whole, noun);
    return part < whole ? pr_intern_format("%s of %s", pr_figure((double)part, NULL), all)
           : whole == 2 ? pr_intern_format("both %ss", noun)
                        : pr_intern_format("all %s", all);
}

static void report_shortfalls(const History *history)
{
    static const PrFinding TEMPLATES[SHORTFALL_COUNT] = {
        [SHORTFALL_MISSED] = {PR_WARNING, "not-fetched", "Incomplete data",
                              .advice = "Run again: what was fetched is cached."},
        [SHORTFALL_GONE] = {PR_INFO, "logs-gone", "Missing logs", .advice = NULL},
        [SHORTFALL_LIMITED] = {PR_WARNING, "limit-reached", "Incomplete data",
                               .advice = "Raise limit, or choose runs by workflow or branch."},
        [SHORTFALL_ATTEMPTS] = {PR_WARNING, "attempts-missing", "Incomplete data",
                                .advice = "Run once without --offline to see the other attempts."},
    };
    for (Shortfall i = 0; i < SHORTFALL_COUNT; i++) {
        PrFact fact = {.says = TEMPLATES[i], .has_ended = true};
        fact.says.message = history->shortfalls[i];
        fact.says.weight = 1;
        if (fact.says.message != NULL) {
            pr_report(history->source, &fact);
        }
    }
    if (history->attempt_count == 0) {
        PrFinding finding = {PR_WARNING, "no-timings", "No test timings",
                             "No job's log held the time of a test.", .advice = NO_TIMINGS_ADVICE};
        pr_report(history->source, &(PrFact){.says = finding, .has_ended = true});
    }
}

void findings_report(const Analysis *analysis)
{
    report_shortfalls(analysis->history);
    judge_suites(analysis);
    judge_tests(analysis);
}
