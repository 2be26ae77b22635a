/* Round values to mark an axis with, and their labels. */
#ifndef RENDER_CHART_TICKS_H
#define RENDER_CHART_TICKS_H

#include "document/chart.h"
#include "render/chart/scale.h"

enum { TICKS_MOST_INTERVALS = 16 };

typedef struct Tick {
    double value;
    const char *label; /* interned */
    bool major;        /* starts a larger period, such as a day among hours */
} Tick;

typedef struct Ticks {
    Range range; /* of the axis */
    Tick items[TICKS_MOST_INTERVALS + 2];
    size_t count;
} Ticks;

typedef struct TickRequest {
    const Axis *axis;
    const PrZone *zone;
    Range range;      /* finite and of some size; positive on a log axis */
    size_t intervals; /* about the most that are wanted, from 1 to TICKS_MOST_INTERVALS */
    bool round_ends;  /* an end that the axis does not fix may move out to a tick */
    bool only_days;   /* each mark stands for whole days, so hours would mislead */
} TickRequest;

Ticks ticks_linear(const TickRequest *request);
Ticks ticks_log(const TickRequest *request);
Ticks ticks_time(const TickRequest *request);

/* Whether the unit is too long to repeat at every tick, and so belongs in the axis's caption. */
bool ticks_omit_unit(const char *unit);

/* Seconds since 1970 as a time, brought within the years that a time can hold. */
PrTime time_of_seconds(double seconds);

#endif
