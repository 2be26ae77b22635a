/* The application's own spans, and how much of each process's time went to computing. */
#ifndef IOTRACE_DFTRACER_SPANS_H
#define IOTRACE_DFTRACER_SPANS_H

#include "iotrace/dftracer/events.h"

/* Start from all zeros. */
typedef struct Spans {
    PrDict *keys; /* numbers the run's spans */
    PrBuffer key;
    struct Recent **recent; /* for each process, or NULL */
    size_t recent_capacity;
} Spans;

/* `when` is in seconds since the run began. */
void spans_add(Spans *spans, Run *run, const Event *event, uint32_t process, Interval when);
void spans_release(Spans *spans);

#endif
