/* How much time a run lost, step by step, to ranks that were behind their peers. */
#ifndef PLAYBOOK_RANK_LAG_H
#define PLAYBOOK_RANK_LAG_H

#include "playbook/check.h"

/* What a rank is timed by. The arrival is its step, less its time in the collective. */
typedef enum Timing { TIME_COMPUTE, TIME_ARRIVAL, TIME_STEP } Timing;

typedef struct Lag {
    Verdict verdict;
    Suspect suspect;   /* the rank that cost the most; without one, the slowest */
    Track own;         /* the suspect's time */
    Track expected;    /* its peers' median, scaled as its stage is in the baseline */
    double lost_ms;    /* of a mean step, beyond what the baseline loses */
    double step_share; /* of the steps, in which the suspect held the others up */
    double any_share;  /* and in which any rank did */
    double lateness;   /* the suspect's mean lag in those steps, as a share */
    double first_step; /* of those, if there are none early in the run; else NaN */
    size_t rank_count; /* that account for a fair part of the loss */
    bool is_moving;    /* no one rank accounts for most of it */
    bool is_uneven;    /* the baseline's ranks differ by the threshold too */
    bool has_baseline; /* of the same ranks */
} Lag;

bool rank_steps_fetch(const Comparison *comparison, Rows *steps, PrError *error);
/* `step_ms` is the run's mean step time. */
Lag rank_lag_find(const Comparison *comparison, const Rows *steps, Timing timing, double step_ms);

#endif
