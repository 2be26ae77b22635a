/* What a metric's name or unit tells about it. */
#ifndef HFBENCH_METRIC_H
#define HFBENCH_METRIC_H

#include <perfreport/kit.h>

/* The unit that a name such as "load_time_ms" ends in, or NULL. */
const char *metric_unit(const char *name);
PrBetter metric_better(const char *name);

/* How many seconds one of a unit such as "ms" or "ns/op" is; NaN if it is no duration. */
double unit_seconds(const char *unit);
/* Lower for a duration and higher for a rate. Accepts NULL. */
PrBetter unit_better(const char *unit);

/* Whether one of the words in `name`, which underscores and the like keep apart, is among `words`,
 * which stand between blanks. Case is ignored. */
bool name_has_word(const char *name, const char *words);

#endif
