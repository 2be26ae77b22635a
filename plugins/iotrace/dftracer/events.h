/* A chunk of trace lines as events: all the work that needs no earlier line. */
#ifndef IOTRACE_DFTRACER_EVENTS_H
#define IOTRACE_DFTRACER_EVENTS_H

#include "iotrace/dftracer/shapes.h"
#include "iotrace/model/calls.h"

typedef enum EventKind {
    EVENT_IO,
    EVENT_SPAN,  /* the application's own */
    EVENT_CLOCK, /* a call that only tells how long the run took */
    EVENT_FILE_BINDING,
    EVENT_HOST_BINDING,
    EVENT_TIME_UNIT, /* of the file's calls; `category` names it */
    EVENT_BROKEN,
    EVENT_UNKNOWN_PHASE,
} EventKind;

/* A file or a host, which a line gives either outright or as a hash. */
typedef struct Reference {
    PrText text;
    bool is_hash;
} Reference;

typedef struct Event {
    EventKind kind;
    CallKind call;
    LayerId layer;
    uint32_t line;   /* within the chunk, from 0 */
    PrText name;     /* of the function or span; for a binding, the text bound... */
    PrText category; /* ...and the hash */
    PrText pid;
    PrText tid;
    Reference host;
    Reference file;
    double start; /* in the file's unit, until events_convert_times */
    double duration;
    double count;
    double bytes;
    size_t size_bin;
    double offset; /* where a request starts or a seek ends; or one of the two values below */
} Event;

enum { RECENT_FUNCTIONS = 32 };

#define OFFSET_UNKNOWN (-1.0)
#define OFFSET_CURRENT (-2.0)

/* Start from all zeros. The events' texts last until the next parse, and while the chunk does.
 */
typedef struct Events {
    Event *items;
    size_t count;
    size_t capacity;
    bool has_time_unit;
    PrJson **trees;
    size_t tree_count;
    size_t tree_capacity;
    Shapes *shapes;
    PrDict *function_names; /* numbers `functions` */
    struct Function *functions;
    size_t recent_functions[RECENT_FUNCTIONS]; /* by initial and length; saves most look-ups */
} Events;

/* Replaces the events with those of the chunk's text, stopping once there are `most`. */
void events_parse(Events *events, PrText text, size_t most);
/* The length of the unit that an EVENT_TIME_UNIT names, in microseconds; NaN if it is unknown. */
double event_time_unit(const Event *event);
/* Turns times into microseconds. `*unit` is the one in force, before and after. False, with
 * `*fault` set, at a unit that is unknown. */
bool events_convert_times(Events *events, double *unit, const Event **fault);
void events_release(Events *events);

/* A thousandth is not exact, so that unit divides. */
static inline double in_microseconds(double time, double unit)
{
    return unit < 1 ? time / round(1 / unit) : time * unit;
}

/* `line` is trimmed. */
static inline bool line_is_comment(PrText line)
{
    return pr_text_starts(line, "#") || pr_text_starts(line, "//");
}

/* Whether `start` and `duration` are set. */
static inline bool event_is_timed(const Event *event)
{
    return event->kind <= EVENT_CLOCK;
}

#endif
