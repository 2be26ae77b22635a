/* What is worth fixing, as findings. Each is about a job, and has ended with it. */
#ifndef IOTRACE_ANALYSIS_FINDINGS_H
#define IOTRACE_ANALYSIS_FINDINGS_H

#include "iotrace/analysis/checks.h"

/* What a finding tells of its job. Text is interned. */
typedef struct JobFacts {
    const char *name;    /* its id; or, for a trace without one, that of the file or folder */
    const char *subject; /* "Job 4636" */
    const char *user;    /* may be NULL */
    PrTime start;        /* both 0 if they are unknown */
    PrTime end;
    double runtime;
} JobFacts;

/* Also relates the job to its user and nodes, and says if a module could not be read. */
JobFacts findings_introduce(const Analysis *analysis, const char *trace_name);

/* By the time's share of the runtime, unless it is too short to matter. */
PrSeverity severity_of_loss(const Context *context, double time, double runtime);
/* The same, but necessary work is never critical. */
PrSeverity severity_of_outcome(const Context *context, const Outcome *outcome, double runtime);

/* Fills in what `fact` lacks of what all findings of the job have, and reports it. `where` is the
 * part of the job that it is about, or all NULL. `time_lost` may be NaN. */
void findings_report_fact(const Context *context, const JobFacts *job, PrEntity where,
                          double time_lost, PrFact fact);

void findings_report(const Analysis *analysis, const JobFacts *job, Outcomes outcomes);

#endif
