/* Outlines of logs as bytes: all that a report takes from a log that lies far from its period. */
#ifndef GPUSTATS_READ_LOG_OUTLINE_H
#define GPUSTATS_READ_LOG_OUTLINE_H

#include "log.h"

/* Start from zeros, which holds no outline. */
typedef struct Outlines {
    const char **texts; /* interned */
    size_t text_count;
    GpuId *ids;
    size_t id_count;
    PrDict *paths; /* numbers `bodies` */
    PrText *bodies;
} Outlines;

void outlines_write(PrBuffer *bytes, const Log *const *logs, size_t count);
/* `bytes` may be anything, and is borrowed until the outlines are released. */
void outlines_open(Outlines *outlines, PrText bytes);
/* Fills the log from the outline that has its path and stamp. If there is none, returns false and
 * leaves the log half filled. Any thread may call. */
bool outlines_find(const Outlines *outlines, Log *log, PrArena *arena);
void outlines_release(Outlines *outlines);

#endif
