/* What the rules about tests and those about suites share. */
#ifndef GHBALANCE_FINDINGS_RULES_H
#define GHBALANCE_FINDINGS_RULES_H

#include "ghbalance/analyse/analysis.h"

void judge_tests(const Analysis *analysis);
void judge_suites(const Analysis *analysis);

/* Says that `rule` found nothing, unless logs are missing that might have shown otherwise. */
void rule_passes(const Analysis *analysis, const char *rule, const PrEntity *about);
/* "3 of 8 runs", "all 8 runs" or "its only run". */
const char *words_for_share(size_t part, size_t whole, const char *noun);

static inline const char *words_for_seconds(double seconds)
{
    return pr_figure(seconds, "s");
}

/* A fact's times are 0 where unknown. */
static inline PrTime time_of_job(const Job *job)
{
    return job->time != PR_NULL_INT ? job->time : 0;
}

/* Orders findings of one severity: ten minutes weigh one half. */
static inline double weight_of(double seconds)
{
    return seconds > 0 ? seconds / (seconds + 600) : 0;
}

#endif
