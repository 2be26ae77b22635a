/* DFTracer's .pfw files: one JSON object per line. */
#ifndef IOTRACE_DFTRACER_DFTRACER_H
#define IOTRACE_DFTRACER_DFTRACER_H

#include "iotrace/model/run.h"

bool dftracer_is_trace(const PrSample *sample);

/* Reads the files as one run. NULL on failure. */
Run *dftracer_read(const Context *context, const PrFile *files, size_t count, PrError *error);

#endif
