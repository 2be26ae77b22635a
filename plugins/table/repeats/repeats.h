/* Rows that several files have, and that must count once. They are compared by their values, so
 * neither their spelling nor their format matters. Those of text logs are compared by their lines.
 */
#ifndef TABLE_REPEATS_REPEATS_H
#define TABLE_REPEATS_REPEATS_H

#include "table/analyse/plan.h"

/* Marks in the inputs which of their rows are to be left out, and counts those as skipped. Where
 * an overlap is likely but not proved, it leaves all in and warns. */
bool repeats_find(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                  PrError *error);

#endif
