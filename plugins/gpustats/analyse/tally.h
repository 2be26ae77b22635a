/* Totals over the samples of the report's period: of a GPU in one job, a GPU, a job or a node. */
#ifndef GPUSTATS_ANALYSE_TALLY_H
#define GPUSTATS_ANALYSE_TALLY_H

#include "time_bins.h"

enum { PERCENT_STEPS = 101, SECONDS_PER_HOUR = 3600 };

/* Why the clocks were cut. */
typedef enum Cause { CAUSE_POWER, CAUSE_THERMAL, CAUSE_HARDWARE, CAUSE_UNSTATED, CAUSES } Cause;

/* The driver's running totals of time spent throttled. */
typedef enum Counter {
    COUNTER_POWER_CAP,
    COUNTER_THERMAL,
    COUNTER_HW_THERMAL,
    COUNTER_POWER_BRAKE,
    COUNTERS
} Counter;

typedef struct Mean {
    double weight;
    double sum;
} Mean;

/* Start from tally_empty(). What has had no reading is NaN. */
typedef struct Tally {
    int64_t samples;
    Span span;      /* on the log's own clock */
    double seconds; /* between its samples, gaps left out */
    double held;    /* the seconds that its samples stand for, the first and last included */
    double idle;    /* those at 0% */
    double shared;  /* those for which an earlier job's log had the GPU too */
    double energy;  /* Wh */
    Mean utilization;
    Mean power;
    double idle_weight;
    double utilization_peak;
    double memory_peak;
    double memory_size;
    double temperature_peak;
    Mean slowed[CAUSES];
    Span slowed_span[CAUSES];
    double counter_growth[COUNTERS];
    Sighting lost; /* the first of each */
    Sighting errors;
    Sighting gaps; /* the longest */
    double gap_seconds;
    double longest_gap;
} Tally;

Tally tally_empty(void);
void tally_add_bin(Tally *tally, const Bin *bin);
void tally_merge(Tally *sum, const Tally *tally);

/* These give NaN without readings. */
double mean_of(Mean mean);
double tally_seconds(const Tally *tally);
double tally_hours(const Tally *tally);
/* These are ratios. */
double tally_idle_share(const Tally *tally);
double tally_memory_share(const Tally *tally);
double tally_slowed_share(const Tally *tally, Cause cause);

typedef struct PercentStep {
    int64_t count;
    double weight;
} PercentStep;

/* Samples by rounded utilization. */
typedef struct Histogram {
    PercentStep steps[PERCENT_STEPS];
} Histogram;

/* For samples of equal weight, it interpolates as numpy does. */
double histogram_percentile(const Histogram *histogram, double fraction);

#endif
