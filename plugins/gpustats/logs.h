/* The files of a source, surveyed and named. */
#ifndef GPUSTATS_LOGS_H
#define GPUSTATS_LOGS_H

#include "log.h"

/* Start from zeros, and release `items` with free(). */
typedef struct Logs {
    Log *items; /* those with samples */
    size_t count;
    FieldSet columns; /* those that `samples` needs */
} Logs;

/* Fails if a file given by name cannot be read, or if none has samples. */
bool logs_survey(const Options *options, Logs *logs, PrError *error);

#endif
