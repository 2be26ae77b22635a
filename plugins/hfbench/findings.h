/* Telling the reader of changes, of runs that fail the gate, and of results that are missing. */
#ifndef HFBENCH_FINDINGS_H
#define HFBENCH_FINDINGS_H

#include "hfbench/analysis.h"

/* A step and the gate's failure are one finding, so that it lasts from the first bad run on. */
#define RULE_REGRESSION "regression"
#define RULE_NOT_GATED "not-gated"

/* All about a series' main line. */
void findings_of_series(const Analysis *analysis);
/* All else about the runs on trial, and the newest of the main branch. */
void findings_of_gate(const Analysis *analysis);
/* About the newest runs, where those are of another branch and fail no trial. */
void findings_of_branches(const Analysis *analysis);
void findings_of_gaps(const Analysis *analysis);

/* What any fact about one run has. `metric` may be NULL. */
PrFact gate_fact(const Analysis *analysis, const Group *group, const Run *run, const char *metric);
/* The severity with which the measure fails the gate now; PR_INFO if it does not. */
PrSeverity gate_severity(const Run *run, const Measure *measure);
/* For a measure that fails: the rule, severity, sentence, advice and link. `first` is the run
 * with which the failures began. */
PrFinding gate_finding(const Analysis *analysis, const Group *group, const Run *run,
                       const Measure *measure, const Run *first);

#endif
