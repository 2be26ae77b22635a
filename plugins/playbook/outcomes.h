/* What a run delivered: latency, throughput, failures and waits. */
#ifndef PLAYBOOK_OUTCOMES_H
#define PLAYBOOK_OUTCOMES_H

#include "playbook/check.h"

typedef enum Outcome {
    REQUEST_FAILURES,
    P99_LATENCY,
    MEAN_LATENCY,
    MEDIAN_LATENCY,
    TOKEN_TIME,
    P99_FIRST_TOKEN,
    MEDIAN_FIRST_TOKEN,
    SERVED_TOKENS,
    SERVED_REQUESTS,
    SERVING_GPU_USE,
    TRAINED_TOKENS,
    TRAINED_STEPS,
    WALL_TIME,
    STEP_FAILURES,
    P95_WAIT,
    MEAN_WAIT,
    WAITING_GPUS,
    OUTCOME_COUNT
} Outcome;

bool outcomes_fetch(Comparison *comparison, PrError *error);
Activity outcome_activity(Outcome outcome);

/* A point is a row of the run: a serving workload at one concurrency, a training phase at one
 * scale, or all of its jobs. This gives the one at which the outcome is worst against the
 * baseline, or NULL if they have it at no common point or it has no threshold. */
const PrValue *outcome_worst_point(const Comparison *comparison, Outcome outcome);
/* In any of the runs, at the same point. NaN if it has none; `point` may be NULL. */
double outcome_value(const Comparison *comparison, Outcome outcome, const PrValue *point,
                     Role role);
/* Supported if the run is worse by the threshold, and by more than chance. */
Figure outcome_figure(const Comparison *comparison, Outcome outcome, const PrValue *point);
/* Adds the figure's course through the run, where the run's records allow. */
bool outcome_add_timeline(const Comparison *comparison, Outcome outcome, const PrValue *point,
                          Figure *figure, PrError *error);
/* Runs a query that takes $workload_point, $concurrency_point and `extra`. */
bool outcome_fetch_at(const Comparison *comparison, SessionQuery query, const PrValue *point,
                      EngineParameter extra, Rows *rows, PrError *error);
/* " That was at concurrency 16.", or "" if there is nothing to tell the point by. */
const char *outcome_where(Outcome outcome, const PrValue *point);

#endif
