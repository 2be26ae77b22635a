/* The options that say what is worth a finding. */
#ifndef GHBALANCE_ANALYSE_THRESHOLDS_H
#define GHBALANCE_ANALYSE_THRESHOLDS_H

#include <perfreport/kit.h>

/* A number of seconds and a share of the whole, both of which must be reached. */
typedef struct Threshold {
    double seconds;
    double ratio;
} Threshold;

/* The tests that match may be as slow as they were at that time, or at that commit. */
typedef struct Acceptance {
    PrTime time;
    const char *commit; /* the start of one; NULL if there is a time */
    const char *pattern;
} Acceptance;

typedef struct Thresholds {
    Threshold slowdown;
    Threshold estimate_error;
    Threshold saving;
    Threshold large_saving;
    Threshold long_queue;
    double retry_ratio;
    size_t mended_after;
    const Acceptance *acceptances; /* in the source's arena */
    size_t acceptance_count;
} Thresholds;

bool thresholds_read(Thresholds *thresholds, PrSource *source, PrError *error);

static inline bool threshold_is_reached(Threshold threshold, double part, double whole)
{
    return part > 0 && part >= threshold.seconds && part >= threshold.ratio * whole;
}

#endif
