/* Telling the reader of changes, and of runs that fail the gate. */
#ifndef HFBENCH_FINDINGS_H
#define HFBENCH_FINDINGS_H

#include "hfbench/analysis.h"

void findings_of_changes(const Analysis *analysis);
void findings_of_gate(const Analysis *analysis);

#endif
