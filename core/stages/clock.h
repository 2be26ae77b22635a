/* The time column of work that needs each group's rows in time order. */
#ifndef STAGES_CLOCK_H
#define STAGES_CLOCK_H

#include "stages/stage.h"

/* Where `bucket` leaves the times it rounded, if an integral below needs them. */
#define CLOCK_EXACT_COLUMN "(exact time)"

typedef struct Clock {
    size_t column;
    size_t steps;
    size_t standstills;
    size_t steps_back;
} Clock;

/* PR_NOT_FOUND if there is none. */
size_t clock_column(const Schema *schema);
/* `user` is what needs it, for the message. */
bool clock_bind(Clock *clock, const Schema *schema, const char *user, PrError *error);
/* Counts a step between two rows of a group, and gives its seconds, negative if it goes back. */
double clock_step(Clock *clock, PrTime from, PrTime to);
/* Warns or fails if time stepped back. */
bool clock_check_order(const Clock *clock, const Stage *stage, PrError *error);
/* The same, and warns if the rows look like those of several series. */
bool clock_check_series(const Clock *clock, const Stage *stage, PrError *error);

#endif
