#include "log.h"

enum { GAP_INTERVALS = 5 };

#define SHORTEST_GAP (30 * PR_SECOND)

PrTime longest_pause(const Options *options, PrTime interval)
{
    if (options->max_gap > 0) {
        return options->max_gap;
    }
    if (interval > INT64_MAX / GAP_INTERVALS) {
        return INT64_MAX;
    }
    return interval * GAP_INTERVALS > SHORTEST_GAP ? interval * GAP_INTERVALS : SHORTEST_GAP;
}

bool log_matters(const Log *log, const Options *options, Span span)
{
    const PrPeriod *period = &options->period;
    if (!period->is_set || options->sample_demand == PR_DEMAND_ALL_TIME ||
        !log_is_dated(log, options) || span.first == PR_NULL_INT) {
        return true;
    }
    PrTime margin = longest_pause(options, log->interval);
    return time_between(span.last, period->previous_start) <= margin &&
           time_between(period->end, span.first) <= margin;
}
