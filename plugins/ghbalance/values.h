/* Small things done to times and text. Text that is returned is interned, or part of the input. */
#ifndef GHBALANCE_VALUES_H
#define GHBALANCE_VALUES_H

#include <perfreport/kit.h>

/* For qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Rounded to microseconds, or 0.21 + 0.12 + 0.08 would show as 0.41000000000000003. */
double tidy_seconds(double seconds);
/* NaN if either is null or they are out of order. */
double seconds_between(PrTime start, PrTime end);
/* Null if `text` is no time. */
PrTime time_or_null(PrText text, const PrZone *zone);
/* "1 run", "2 runs". */
const char *count_of(size_t count, const char *noun);
/* Its first eight characters. NULL stays NULL. */
const char *short_commit(const char *commit);
/* What follows the last slash or backslash. */
const char *base_name(const char *path);

#endif
