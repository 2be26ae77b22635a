/* The time column of work that needs each group's rows in time order. */
#ifndef STAGES_CLOCK_H
#define STAGES_CLOCK_H

#include "stages/keyset.h"
#include "stages/stage.h"

/* Where `bucket` leaves the times it rounded, if an integral below needs them. */
#define CLOCK_EXACT_COLUMN "(exact time)"

enum { MOST_DEVICE_COLUMNS = 4 };

typedef struct Clock {
    size_t column;
    size_t devices[MOST_DEVICE_COLUMNS]; /* the columns that name a host, a GPU or the like */
    KeySet series;                       /* a group, and then its cells in those columns */
    size_t steps;
    size_t standstills;
    size_t steps_back;
    size_t handovers; /* steps from one device's row to another's */
} Clock;

/* PR_NOT_FOUND if there is none. */
size_t clock_column(const Schema *schema);
/* `user` is what needs it, for the message. */
bool clock_bind(Clock *clock, const Schema *schema, const char *user, PrError *error);
/* Numbers the series from 0: the rows of one group that come from one device. */
size_t clock_series(Clock *clock, size_t group, const Batch *batch, size_t row);
/* Needed only after clock_series. */
void clock_release(Clock *clock);
/* Counts a step between two rows of a group, and gives its seconds, negative if it goes back. */
double clock_step(Clock *clock, PrTime from, PrTime to);
/* Whether devices take turns within the groups, as the GPUs in one log do. */
bool clock_is_interleaved(const Clock *clock);
/* Warns or fails if time stepped back. */
bool clock_check_order(const Clock *clock, const Stage *stage, PrError *error);
/* The same, and also if the rows look like those of several series. */
bool clock_check_series(const Clock *clock, const Stage *stage, PrError *error);

#endif
