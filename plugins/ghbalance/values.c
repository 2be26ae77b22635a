#include "ghbalance/values.h"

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

const char *count_of(size_t count, const char *noun)
{
    return pr_intern_format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *short_commit(const char *commit)
{
    return commit != NULL ? pr_intern_format("%.8s", commit) : NULL;
}

const char *base_name(const char *path)
{
    const char *name = path;
    /* Slashes in a pytest id's parameters are no part of its path. */
    for (const char *at = path; *at != '\0' && !(at[0] == ':' && at[1] == ':'); at++) {
        if (*at == '/' || *at == '\\') {
            name = at + 1;
        }
    }
    return name;
}
