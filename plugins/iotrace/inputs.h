/* Which tracer wrote the files, and reading them with its reader. */
#ifndef IOTRACE_INPUTS_H
#define IOTRACE_INPUTS_H

#include "iotrace/darshan/darshan.h"

/* Files of one tracer. Start from all zeros. */
typedef struct Inputs {
    Tracer tracer;
    PrFile *files;
    size_t count;
    JobList jobs; /* Darshan only */
} Inputs;

/* TRACER_NONE if the file is no trace. */
Tracer tracer_of(const PrSample *sample);

/* Fails on a mix of tracers, and on a named file that is no trace. Call inputs_release whether or
 * not this succeeds. */
bool inputs_find(const Context *context, const PrFile *files, size_t count, Inputs *inputs,
                 PrError *error);
void inputs_release(Inputs *inputs);

/* Reads the files, which must not be several jobs, and passes on the remarks. NULL on failure. */
Run *inputs_read(const Context *context, const Inputs *inputs, PrError *error);

#endif
