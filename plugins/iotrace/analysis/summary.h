/* The headline figures of a run, or of several added up. */
#ifndef IOTRACE_ANALYSIS_SUMMARY_H
#define IOTRACE_ANALYSIS_SUMMARY_H

#include "iotrace/model/run.h"

/* What the tracer cannot tell is NaN, NULL or PR_NULL_INT. Text is interned. */
typedef struct Summary {
    Tracer tracer;
    const char *job;
    const char *user;
    const char *application;
    const char *command;
    PrTime start;
    double jobs;
    double runtime;
    double processes;
    double nodes;
    double apps;
    double files;
    double shared_files;
    double periods;
    double traced_calls;
    /* These three are of the slowest process, each on its own. */
    double io_time; /* in the outermost layer that the application calls */
    double compute_time;
    Measures slowest;       /* in the calls that reach storage */
    double process_time;    /* processes times runtime */
    double process_io_time; /* processes times I/O time */
    Layer layers[LAYER_COUNT];
    bool is_partial;
} Summary;

/* Adds `part` as if it had run after the others. Start from all zeros. */
void summary_add(Summary *sum, const Summary *part);

/* Of the runtime. Calls that enclose each other can add up to more, but no share does. */
static inline double summary_share(const Summary *summary, double time)
{
    return share_of(fmin(time, summary->runtime), summary->runtime);
}

#endif
