/* Which runs are reported on. */
#ifndef HFBENCH_SPAN_H
#define HFBENCH_SPAN_H

#include "hfbench/analysis.h"

/* Marks the runs within `days` and the report's period, and returns how many are within `days`. */
size_t span_mark(Analysis *analysis);
/* Prints the line that counts the records within `days`, if there are any. */
void span_announce(const Analysis *analysis);

#endif
