/* Adding single calls to a run, for the tracers that record each one. */
#ifndef IOTRACE_MODEL_CALLS_H
#define IOTRACE_MODEL_CALLS_H

#include "iotrace/model/run.h"

typedef enum CallKind {
    CALL_READ = READ,
    CALL_WRITE = WRITE,
    CALL_OPEN,
    CALL_CLOSE,
    CALL_SEEK,
    CALL_STAT,
    CALL_OTHER_METADATA,
    CALL_NOT_IO,
} CallKind;

/* Where a request lies, relative to the one before it on that file. */
typedef enum Placement { PLACE_UNKNOWN, PLACE_CONSECUTIVE, PLACE_FORWARD, PLACE_RANDOM } Placement;

/* One call, or `count` like ones whose time and bytes are sums. */
typedef struct Call {
    CallKind kind;
    LayerId layer;
    CellKey key;
    Placement placement;
    double count;
    double start; /* in seconds since the run began */
    double time;
    double bytes;
    size_t
        size_bin; /* of a request: own_bin() of its size, which a reader can find on any thread */
} Call;

/* What the C library function of this name does. */
CallKind call_kind_of(PrText function);
/* The same, for a function that is known to be about metadata. */
CallKind call_metadata_kind(PrText function);

/* Adds a read or write to its layer and, unless `measures` is NULL, to those. */
void call_count_request(const Call *call, Layer *layer, Measures *measures);
/* A call on a pipe loses its time. */
void run_add_call(Run *run, Call *call);
/* Completes a run that was made of calls. */
void run_end_calls(Run *run);

#endif
