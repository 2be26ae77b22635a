/* A run's trials, summed up for each point of its sweep. */
#ifndef WAREHOUSE_PUBLICATION_SWEEP_H
#define WAREHOUSE_PUBLICATION_SWEEP_H

#include "lib/warehouse/context.h"

/* In the order of trials.sql. */
typedef enum Metric {
    METRIC_THROUGHPUT,
    METRIC_LATENCY,
    METRIC_TTFT,
    METRIC_TPOT,
    METRIC_GPU_USE,
    METRIC_COUNT
} Metric;

/* Of a metric over a point's trials. What cannot be known is NaN. */
typedef struct Spread {
    double count;
    double mean;
    double deviation; /* of the sample */
    double least;
    double most;
} Spread;

/* A row of trials.sql. */
typedef struct Trial {
    PrValue run, workload, concurrency, number, requests, error_rate;
    PrValue metrics[METRIC_COUNT];
    PrValue file;
} Trial;

/* A row of runs.sql. */
typedef struct ServingRun {
    PrValue id, benchmark_case, finished_at, missing_artifacts, unmet_artifacts, missing_telemetry,
        missing_files, required_trials, requires_signature, is_signed, workload;
} ServingRun;

/* Its text is interned. */
typedef struct SweepPoint {
    const Trial *trials;
    size_t count;
    const char *sweep; /* the workload, and what varies along it */
    const char *load;  /* "rate 4", "concurrency 32" */
    const char *name;  /* the load, with the workload if the run has several */
    double level;      /* the number in `load` */
    double requests;
    double failed;
    Spread metrics[METRIC_COUNT];
} SweepPoint;

/* Release `points` with free(). */
typedef struct Sweep {
    const ServingRun *run;
    SweepPoint *points;
    size_t count;
} Sweep;

typedef enum Judgement { JUDGED_SAME, JUDGED_UNSURE, JUDGED_BETTER, JUDGED_WORSE } Judgement;

/* A metric of the candidate beside the baseline's. */
typedef struct Difference {
    double change; /* relative to the baseline; NaN if either lacks the metric */
    double margin; /* of its 95% interval; NaN without repeats on both sides */
    Judgement judgement;
} Difference;

extern const PrColumn METRIC_COLUMNS[METRIC_COUNT];

/* Gives the baseline's trials the candidate's names for the loads that both have, since measured
 * lengths differ a little from run to run. `trials` are those of the two runs. */
void trials_align(Trial *trials, size_t count, const char *candidate);
/* From the trials of `run`, which may be NULL. They are borrowed. */
Sweep sweep_of(const ServingRun *run, const Trial *trials, size_t count);
/* The point with the same workload and concurrency, or NULL. */
const SweepPoint *sweep_find(const Sweep *sweep, const SweepPoint *like);
/* A point that differs from `like` only in its measured lengths, and that `own` lacks; or NULL. */
const SweepPoint *sweep_find_moved(const Sweep *sweep, const Sweep *own, const SweepPoint *like);
bool sweeps_share_a_point(const Sweep *a, const Sweep *b);
/* Rounded, so that the error in a mean does not pass for a change. */
double relative_change(double value, double base);
Difference difference_of(const SweepPoint *candidate, const SweepPoint *baseline, Metric metric);

/* In findings.c. `baseline` has no run if there is none. `changes` may be NULL. */
void publication_findings(PrSource *source, const Sweep *candidate, const Sweep *baseline,
                          const PrCoincidence *changes);

#endif
