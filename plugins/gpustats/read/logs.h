/* The files of a source, surveyed and named. */
#ifndef GPUSTATS_READ_LOGS_H
#define GPUSTATS_READ_LOGS_H

#include "log.h"

/* Start from zeros. */
typedef struct Logs {
    Log *items; /* those with samples, the earliest first */
    size_t count;
    FieldSet columns; /* those that the logs give `samples` */
    PrArena *arenas;  /* one for each worker */
    struct LogCache *cache;
} Logs;

/* Fails if a file given by name cannot be read, or if none has samples. */
bool logs_survey(const Options *options, Logs *logs, PrError *error);
void logs_release(Logs *logs);

#endif
