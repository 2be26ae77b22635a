/* What each run held and used, booked to the days on which it ran. */
#ifndef SLURM_REVIEW_LEDGER_H
#define SLURM_REVIEW_LEDGER_H

#include "slurm/run.h"

/* Clocks and zones may differ by this much. A log that lies further from its job is of an older
 * one with the same number. */
#define MOST_SKEW PR_DAY

/* In hours, so that they add up. Start from all zeros. */
typedef struct Use {
    bool knows_cpus; /* if not, sacct was not asked, and the sum of 0 says nothing */
    bool knows_gpus;
    double cpu_hours;
    double gpu_hours;
    double measured;  /* the GPU-hours of which a log or Jobstats tells */
    double idle;      /* of those measured */
    double mean_only; /* of those measured: their mean is known, but not how many were idle */
    double load;      /* those measured, times their utilization in percent */
} Use;

/* Part of a run that lies in one day, and wholly inside or outside each period. */
typedef struct Stretch {
    PrTime start; /* null for a run without times */
    Use use;
} Stretch;

typedef struct Booking {
    Run run;
    const char *const *nodes;
    size_t node_count;
    Stretch *stretches;
    size_t stretch_count;
    bool is_in_period; /* it ran or waited in it */
    bool only_waited;  /* it started after the period, if ever */
    Use whole;
    Use now;          /* in the report's period */
    Use before;       /* in the one before */
    double busy_gpus; /* how many of its GPUs did work; NaN unless all were measured */
    bool has_logs_by_node;
    bool is_by_jobstats;
} Booking;

/* Start from {.source = SOURCE}. What is not released lies in the source's arena. */
typedef struct Ledger {
    PrSource *source;
    double price; /* of a GPU-hour, or NaN */
    const char *currency;
    Booking *bookings;
    size_t count;
    PrDict *node_logs; /* keys are a booking and a node */
    Use *node_uses;    /* for each of those, as logged in the period */
    PrDict *unattributed_keys;
    struct Unattributed *unattributed;
} Ledger;

/* Leaves out jobs that ended long before the periods, unless a block asks for all time. */
void ledger_book(Ledger *ledger, const PrRows *runs);
void ledger_release(Ledger *ledger);

/* What has no time lies in no period, and so counts only in a report without one. */
bool period_holds(const PrPeriod *period, PrTime time);
/* The start of the day after that of `time`. */
PrTime next_midnight(const PrZone *zone, PrTime time);

void use_add(Use *sum, const Use *part, double factor);
/* These are NaN where nothing was measured. Where only means were, the first two are the least that
 * was idle, and NaN in place of 0. */
double use_idle(const Use *use);
double use_idle_share(const Use *use);
double use_utilization(const Use *use);

#endif
