/* Events that stand in two files, as when a merged trace lies beside its parts.
 *
 * Events are not kept. The first reading only notes whether two files cover the same time of one
 * thread. If they do, the second compares the events of that time one by one. */
#ifndef IOTRACE_MODEL_REPEATS_H
#define IOTRACE_MODEL_REPEATS_H

#include "iotrace/model/activity.h"

/* When the events of one thread end, in any one unit. */
typedef struct Coverage {
    bool is_set;
    size_t file;
    Interval earlier; /* in the files before `file` */
    Interval current;
} Coverage;

typedef struct Repeats {
    Coverage *threads;
    size_t capacity;
    Interval overlap;     /* ends before it starts while there is none */
    PrDict *fingerprints; /* numbers `files`. NULL in the first reading */
    uint32_t *files;      /* where each was first seen */
    int64_t count;
} Repeats;

Repeats repeats_create(void);
void repeats_release(Repeats *repeats);

/* Notes that `file` has events of this thread that end within `ends`. */
void repeats_cover(Repeats *repeats, size_t file, uint32_t thread, Interval ends);

static inline bool repeats_are_possible(const Repeats *repeats)
{
    return repeats->overlap.start <= repeats->overlap.end;
}

/* Begins the second reading. */
void repeats_start_comparing(Repeats *repeats);

/* In the second reading: whether an event that ends then has to be compared. */
static inline bool repeats_may_include(const Repeats *repeats, double end)
{
    return repeats->fingerprints != NULL && end >= repeats->overlap.start &&
           end <= repeats->overlap.end;
}

/* Whether an earlier file had the event with this fingerprint. */
bool repeats_include(Repeats *repeats, size_t file, uint64_t fingerprint);
void repeats_report(const Repeats *repeats, PrSource *source);

#endif
