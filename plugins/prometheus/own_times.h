/* A range query shows a series' newest sample at every step for five minutes, even if the series
 * has died. The answer to timestamp() for the same steps tells when each sample was taken. */
#ifndef PROMETHEUS_OWN_TIMES_H
#define PROMETHEUS_OWN_TIMES_H

#include "prometheus/series.h"

/* The metric under which such an answer is collected. */
#define OWN_TIMES_METRIC "own_times"

/* Of one series, to be read in step with its values. */
typedef struct OwnTimes {
    const Point *points; /* a step, and the seconds of the sample that it shows */
    size_t count;        /* 0 if the server did not say */
    size_t next;
    PrTime step;     /* 0 unless values stay at their steps */
    PrTime interval; /* the usual time between samples */
} OwnTimes;

OwnTimes own_times_of(const Collection *answer, const char *label_text, PrTime step);
/* The time to give the value shown at `shown`: that of its sample, or with a step `shown` itself.
 * PR_NULL_INT if it only stands in for a sample that never came. Call with rising times. */
PrTime own_times_place(OwnTimes *times, PrTime shown);

#endif
