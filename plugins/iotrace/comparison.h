/* A run beside an earlier one. */
#ifndef IOTRACE_COMPARISON_H
#define IOTRACE_COMPARISON_H

#include "iotrace/analysis/findings.h"

/* Writes `comparison`, and a finding on how the I/O time has changed. */
void comparison_report(const Context *context, const JobFacts *job, const Summary *before,
                       const Summary *after);

#endif
