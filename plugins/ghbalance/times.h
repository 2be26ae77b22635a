/* Moments, and lengths of time in seconds. */
#ifndef GHBALANCE_TIMES_H
#define GHBALANCE_TIMES_H

#include <perfreport/kit.h>

/* For qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Rounded to microseconds, or 0.21 + 0.12 + 0.08 would show as 0.41000000000000003. */
double tidy_seconds(double seconds);
/* NaN if either is null or they are out of order. */
double seconds_between(PrTime start, PrTime end);
/* Null if `text` is no time. */
PrTime time_or_null(PrText text, const PrZone *zone);

#endif
