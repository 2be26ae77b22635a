/* The plugin's options, and what else the host says about a source. */
#ifndef GPUSTATS_OPTIONS_H
#define GPUSTATS_OPTIONS_H

#include "gpustats/read/layout.h"

/* From where on a figure makes a finding. Shares are in percent, and times in seconds. */
typedef struct Thresholds {
    double unused;
    double low_use;
    double imbalance;
    double judged_after;
    double idle_after;
    double stopped_after;
    double thermal;
    double throttled;
    double power_cap;
    double memory_full;
} Thresholds;

typedef struct Options {
    PrSource *source;
    const PrZone *zone;
    PrPeriod period;
    PrDemand sample_demand;   /* what the run does with `samples` */
    const char *name_pattern; /* may be NULL */
    const char *time_format;  /* may be NULL */
    Layout columns;           /* all zeros unless given */
    size_t gpu_count;         /* 0 unless given, as are the next two */
    PrTime interval;
    PrTime max_gap;
    PrTime start; /* PR_NULL_INT unless given */
    bool one_node;
    Thresholds thresholds;
} Options;

extern const PrOption GPUSTATS_OPTIONS[];

bool options_read(PrSource *source, Options *options, PrError *error);

static inline bool is_in_period(const Options *options, PrTime time)
{
    return time >= options->period.start && time < options->period.end;
}

#endif
