/* Running totals of one GPU's samples within the report's period. */
#ifndef GPUSTATS_TALLY_H
#define GPUSTATS_TALLY_H

#include "block.h"

enum { PERCENT_STEPS = 101 };

/* Why the clocks were cut. */
typedef enum Cause { CAUSE_POWER, CAUSE_THERMAL, CAUSE_HARDWARE, CAUSE_UNSTATED, CAUSES } Cause;

/* Readings that only grow, but for a reset. The first four count time spent throttled. */
typedef enum CounterKind {
    COUNTER_POWER_CAP,
    COUNTER_THERMAL,
    COUNTER_HW_THERMAL,
    COUNTER_POWER_BRAKE,
    COUNTER_ECC,
    COUNTERS
} CounterKind;

typedef struct Gauge {
    int64_t count;
    double sum;
    double peak;
} Gauge;

typedef struct Share {
    int64_t count;
    int64_t active;
} Share;

typedef struct Counter {
    int64_t count;
    double last;
    double growth;
} Counter;

/* Something that happened `count` times. The rest describes one of them. */
typedef struct Sighting {
    int64_t count;
    PrTime time; /* PR_NULL_INT in a log without dates */
    const char *file;
    int64_t line;
} Sighting;

/* Start from zeros. */
typedef struct Tally {
    int64_t samples;
    PrTime first; /* with samples: on the log's own clock, or PR_NULL_INT */
    PrTime last;
    double seconds; /* between its samples, gaps left out */
    Gauge energy;   /* Wh */
    Gauge utilization;
    Gauge memory;
    Gauge memory_size;
    Gauge temperature;
    Gauge power;
    Share slowed[CAUSES];
    Counter counters[COUNTERS];
    Sighting lost; /* the first of each */
    Sighting errors;
    Sighting gaps; /* the longest */
    double gap_seconds;
    double longest_gap;
    uint32_t at_percent[PERCENT_STEPS]; /* samples by rounded utilization */
} Tally;

static inline void gauge_add(Gauge *gauge, double value)
{
    if (!isnan(value)) {
        gauge->count++;
        gauge->sum += value;
        gauge->peak = value > gauge->peak ? value : gauge->peak;
    }
}

/* Adds the readings of each row that has a tally. */
void tally_readings(const Block *block);

/* These give NaN without readings. */
double gauge_mean(const Gauge *gauge);
double gauge_peak(const Gauge *gauge);
double tally_seconds(const Tally *tally);
/* Of the rounded utilization, interpolated as numpy does. */
double tally_percentile(const Tally *tally, double fraction);
/* These are ratios. */
double tally_idle_share(const Tally *tally);
double tally_memory_share(const Tally *tally);
double tally_slowed_share(const Tally *tally, Cause cause);

#endif
