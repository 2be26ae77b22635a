/* The columns that a chart draws: the mark, the axis and the unit of each. */
#ifndef REDUCE_MEASURES_H
#define REDUCE_MEASURES_H

#include "reduce/spec.h"

/* For a spec whose other columns are bound. Also decides `has_panel_each`. */
bool measures_bind(ChartSpec *spec, PrError *error);

/* NULL, with an error, if none has that name. */
const Mark *mark_find(const Mark *const *marks, const char *name, PrError *error);

/* What a value in unit `from` is multiplied by to be in `to`; NaN if they measure other things. */
double conversion_factor(const char *from, const char *to);

#endif
