/* When a trouble began and how long it held, and how exactly that is known. */
#ifndef EXPLAIN_TIMING_H
#define EXPLAIN_TIMING_H

#include "document/document.h"

/* Times are PR_NULL_INT if unknown. */
typedef struct Timing {
    PrTime start; /* when this run's data first shows it */
    PrTime end;
    PrTime since;     /* the same as `start`, or earlier by the history */
    PrTime last_good; /* the measurement before `start` */
    PrTime newest;    /* the end of its source's data in the period */
    bool has_onset;   /* it began within the data, and was not just there when the data began */
    bool is_gradual;
    bool may_be_older; /* than `since` */
} Timing;

Timing timing_of(const Finding *finding, const Document *document);
/* Whether it held from the first row that its rule looked at, and there are older rows. */
bool start_is_uncertain(const Finding *finding, const Document *document);
void timing_widen(Timing *timing, Timing other);

/* How far apart two starts may lie, in nanoseconds, and still be one moment to this trouble. */
double timing_slack(const Timing *timing);
/* These three are false if a start is unknown. */
bool timings_began_together(const Timing *a, const Timing *b);
/* Whether the two held at some one moment. */
bool timings_overlap(const Timing *a, const Timing *b);
/* Whether `fault` held when `change` began, or was first seen within a few measurements. */
bool timing_held_at_onset(const Timing *fault, const Timing *change);

/* "since Wed 4 Mar (5 days)", "on Tue 3 Mar, 02:40 to 02:52"; NULL if unknown. */
const char *timing_text(const Timing *timing, bool is_over, const Document *document);
/* "Wed 4 Mar", with the year if that is not the report's. */
const char *day_text(PrTime time, const Document *document);
/* "18:00". */
const char *clock_text(PrTime time, const Document *document);

#endif
