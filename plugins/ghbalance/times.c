#include "ghbalance/times.h"

double tidy_seconds(double seconds)
{
    /* Adding zero turns -0 into 0. */
    return round(seconds * 1e6) / 1e6 + 0.0;
}

double seconds_between(PrTime start, PrTime end)
{
    if (start == PR_NULL_INT || end == PR_NULL_INT || end < start) {
        return NAN;
    }
    return (double)((uint64_t)end - (uint64_t)start) / PR_SECOND;
}

PrTime time_or_null(PrText text, const PrZone *zone)
{
    PrTime time = PR_NULL_INT;
    if (text.size > 0) {
        pr_parse_time(text, NULL, zone, &time);
    }
    return time;
}
