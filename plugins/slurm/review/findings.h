/* What is wasted or goes wrong, and whom to tell. */
#ifndef SLURM_REVIEW_FINDINGS_H
#define SLURM_REVIEW_FINDINGS_H

#include "slurm/review/groups.h"

/* One user or node that the rules judge; or one account, where sacct was not asked for users. */
typedef struct Subject {
    const Ledger *ledger;
    const Group *group;
    PrEntity about[2];
    const char *table; /* the one of the default report that lists it */
} Subject;

/* `has_logs` says that other sources should have told how GPUs were used. */
void findings_report(const Ledger *ledger, bool has_logs);

/* For the files of rules. */

/* A fact about the subject's jobs of the period. */
PrFact subject_fact(const Subject *subject, PrSeverity severity, const char *rule);
/* Rounded, since no hour matters: "1,204". */
const char *hours_text(double hours);
const char *share_text(double share);

/* In gpu_rules.c. */
void judge_gpu_use(const Subject *subject);
/* In coverage_rule.c. */
void judge_coverage(const Ledger *ledger, const Groups *owners, bool has_logs);
/* In job_rules.c. */
void judge_requests(const Subject *subject);
void judge_endings(const Subject *subject);
void judge_node(const Subject *subject);

#endif
