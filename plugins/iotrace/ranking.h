/* Ranking jobs by the process-hours that they spend in I/O. */
#ifndef IOTRACE_RANKING_H
#define IOTRACE_RANKING_H

#include "iotrace/analysis/checks.h"
#include "iotrace/darshan/darshan.h"

/* Reads every job, and writes `jobs`. The totals and findings are of those that ended in the
 * report's period. A damaged job is counted as skipped. */
bool ranking_report(const Context *context, const JobList *list, PrError *error);

/* Whether the run ended in the report's period, or has no date. A log is written at the end, so by
 * its start a job that runs past midnight would be in no nightly report. */
bool ranking_includes(const Run *run);

/* Writes `jobs` for a single run. */
void ranking_report_one(const Analysis *analysis, Outcomes outcomes, const char *log);

#endif
