/* A check is a question, the figures that bear on it, and its verdict. */
#ifndef PLAYBOOK_CHECK_H
#define PLAYBOOK_CHECK_H

#include "playbook/telemetry.h"

enum { MAX_FIGURES = 8 };

typedef struct Figure {
    const char *title;
    const char *unit;
    const char *basis;   /* what it was, or would be, computed from */
    const char *subject; /* whose value it is: "run", "rank 3" */
    const char *against; /* whose the reference is: "baseline", "peers" */
    Track value;
    Track reference;
    Verdict verdict;
    bool is_context; /* shown, and neither charted nor missed unless it is all there is */
    bool needs_next; /* it counts only together with the figure after it */
    bool is_speed;   /* its fall is the share of the run's time that was lost */
    Windows windows; /* if they are not those of the slices */
    const char *timeline_title; /* if the windows hold another figure than the whole run does */
} Figure;

typedef struct Question {
    const char *id;
    const char *title;
    const char
        *category; /* of a cause: compute_bound, comm_bound, input_bound, control_plane_bound */
    const char *advice;  /* for when it is supported */
    const char *trouble; /* of a symptom, to follow "Run 7": "trained more slowly" */
} Question;

typedef struct Check {
    const Question *question;
    Verdict verdict;
    const char *evidence; /* a sentence */
    const char *advice;   /* the question's, unless the figures call for other words */
    const char *trouble;
    const char *aside; /* of a symptom that is absent: advice in case the run is worse anyway */
    double lost_share; /* of the run's time; 0 if unknown */
    bool is_setback;   /* a way of being worse that is not the playbook's symptom */
    Figure figures[MAX_FIGURES];
    size_t figure_count;
} Check;

/* The result lasts until the next check is started. */
Check *check_start(Comparison *comparison, const Question *question);
void check_add(Check *check, Figure figure);
/* Adds a figure for each signal that names this check. With a suspect the reference is its peers,
 * and otherwise the baseline. */
void check_add_signals(const Comparison *comparison, Check *check, bool against_peers);
/* Sets the verdict and the evidence. Any figure may support the check; it has no data only if none
 * of them has. */
void check_conclude(Check *check);
/* Starts and concludes a check that has nothing but signals. */
void check_signals(Comparison *comparison, const Question *question, bool against_peers);

/* Whether the experiment won back what the symptom's first figure lost. `value` is that figure in
 * the experiment; `remark` says how the experiment differs, and may be NULL. */
void check_experiment(Comparison *comparison, const Question *question, double value,
                      const char *remark);

/* The one that speaks for the check; NULL if none has a value. */
const Figure *check_lead(const Check *check);

/* A figure of the run against the baseline, without a verdict. */
Figure figure_of(const Signal *signal, Track value, Track reference);
/* With the signal's verdict. Each run is represented by its worst track. */
Figure figure_against_baseline(const Comparison *comparison, const Signal *signal);
Windows figure_windows(const Comparison *comparison, const Figure *figure);
const char *figure_timeline_title(const Figure *figure);
/* "Queue time came to 410 ms, against 12 ms for the baseline" */
const char *figure_text(const Figure *figure);

Verdict verdict_by_rule(const Signal *signal, double value, double reference);
/* Not supported if either is not; otherwise no data if either has none. */
Verdict verdict_of_both(Verdict a, Verdict b);

/* Whether `value` is at least `bound`; no data if either is NaN. */
static inline Verdict verdict_at_least(double value, double bound)
{
    if (isnan(value) || isnan(bound)) {
        return NO_DATA;
    }
    return value >= bound ? SUPPORTED : NOT_SUPPORTED;
}

#endif
