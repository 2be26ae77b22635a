/* Recorder's traces, as the Parquet files that recorder2parquet writes. */
#ifndef IOTRACE_RECORDER_H
#define IOTRACE_RECORDER_H

#include "iotrace/model/run.h"

/* Whether this Parquet file has rows with Recorder's columns. */
bool recorder_is_part(const PrSample *sample);

/* Reads the parts as one run. NULL on failure. */
Run *recorder_read(const Context *context, const PrFile *files, size_t count, PrError *error);

#endif
