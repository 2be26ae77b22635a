/* Telling the reader of changes, of runs that fail the gate, and of results that are missing. */
#ifndef HFBENCH_FINDINGS_H
#define HFBENCH_FINDINGS_H

#include "hfbench/analysis.h"

/* A step and the gate's failure are one finding, so that it lasts from the first bad run on. */
#define RULE_REGRESSION "regression"

/* All about a series' main line. */
void findings_of_series(const Analysis *analysis);
/* All else about the runs on trial, and the newest of the main branch. */
void findings_of_gate(const Analysis *analysis);
void findings_of_gaps(const Analysis *analysis);

/* The severity with which the measure fails the gate now; PR_INFO if it does not. */
PrSeverity gate_severity(const Run *run, const Measure *measure);
/* For a measure that fails: the rule, severity, sentence, advice and link. */
PrFinding gate_finding(const Analysis *analysis, const Group *group, const Run *run,
                       const Measure *measure);

#endif
