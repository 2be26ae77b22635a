/* What the reader should do about the tests. */
#ifndef GHBALANCE_FINDINGS_FINDINGS_H
#define GHBALANCE_FINDINGS_FINDINGS_H

#include "ghbalance/analyse/analysis.h"

#define NO_TIMINGS_ADVICE \
    "Check the job filters, and set timing_pattern if the logs have a format of their own."

void findings_report(const Analysis *analysis);

#endif
