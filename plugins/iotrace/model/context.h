/* The source and its options: what every part of the plugin is handed. */
#ifndef IOTRACE_MODEL_CONTEXT_H
#define IOTRACE_MODEL_CONTEXT_H

#include <perfreport/kit.h>
#include <stdlib.h>

/* What calls are told apart by. */
typedef enum Dimension { BY_FILE, BY_PROCESS, BY_PERIOD, DIMENSION_COUNT } Dimension;

/* Lost time matters from this share of the runtime on, unless it is shorter than `seconds`. */
typedef struct Limit {
    double share;
    double seconds;
} Limit;

typedef struct Context {
    PrSource *source;
    double granularity; /* of a period, in seconds */
    double threshold;   /* in degrees */
    bool views[DIMENSION_COUNT];
    bool logical_views;
    size_t most_findings;
    Limit warning;
    Limit critical;
    double many_requests; /* from this many on, a way of making them is a habit */
    double slow_ratio;    /* a process, target or layer that takes so many times as long is slow */
    const char *job;      /* NULL, a job id or "all" */
} Context;

static inline int compare_reals(double a, double b)
{
    return (a > b) - (a < b);
}

/* NaN, which fails every comparison and shows as null, if there is no whole. */
static inline double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static inline bool context_merges_jobs(const Context *context)
{
    return context->job != NULL && strcmp(context->job, "all") == 0;
}

#endif
