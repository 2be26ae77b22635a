/* Telling figures that grow with the length of the data from those that do not. */
#ifndef PLAN_TOTALS_H
#define PLAN_TOTALS_H

#include "plan/plan.h"

/* Whether the text calls a function such as sum, count or max, whose result over part of a period
 * cannot be set against that over a whole one. */
bool text_has_total(const char *text);
/* Whether the definition's first `line_count` lines do, or those of the tables that it reads. */
bool definition_has_total(const Definition *definition, size_t line_count);

#endif
