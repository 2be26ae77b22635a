/* Turns events, taken in the order written, into a run. */
#ifndef IOTRACE_DFTRACER_REPLAY_H
#define IOTRACE_DFTRACER_REPLAY_H

#include "iotrace/dftracer/bindings.h"
#include "iotrace/dftracer/spans.h"
#include "iotrace/model/repeats.h"

#define MICROSECONDS_PER_SECOND 1e6

/* How far a process has got in a file. */
typedef struct Position {
    double offset;      /* of the descriptor; or OFFSET_UNKNOWN */
    double request_end; /* of the previous request; or OFFSET_UNKNOWN */
} Position;

typedef struct Replay {
    Run *run;
    double origin; /* where period 0 starts. These three are in the trace's microseconds */
    double first_start;
    double last_end;
    Bindings files;
    Bindings hosts;
    PrDict *host_names;
    Spans spans;
    Repeats repeats;
    PrBuffer process_key;
    PrDict *position_keys; /* numbers `positions` by process and file */
    Position *positions;
} Replay;

void replay_init(Replay *replay, const Context *context, double origin);
/* Starts the run afresh, keeping what has been learnt: the bindings and the earliest time. */
void replay_restart(Replay *replay);
/* Whether something came to light that changes events already taken. */
bool replay_needs_restart(const Replay *replay);
/* `trace` numbers the file that the events are from. */
void replay_events(Replay *replay, const Events *events, size_t trace);
/* Releases the rest, and returns the completed run. */
Run *replay_finish(Replay *replay);

#endif
