/* The few things worth fixing, as findings. */
#ifndef IOTRACE_ANALYSIS_FINDINGS_H
#define IOTRACE_ANALYSIS_FINDINGS_H

#include "iotrace/analysis/checks.h"

/* By the time's share of the runtime, unless it is too short to matter. */
PrSeverity severity_of_loss(double time, double runtime);
/* The same, but necessary work is never critical. */
PrSeverity severity_of_outcome(const Outcome *outcome, double runtime);

void findings_report(const Analysis *analysis, Outcomes outcomes);

#endif
