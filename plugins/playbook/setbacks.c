#include "playbook/setbacks.h"

#include "playbook/outcomes.h"

/* A way of being worse, which the first of its outcomes that is worse speaks for. */
typedef struct Setback {
    Question question;
    Outcome first;
    Outcome last;
    bool is_failure; /* no symptom covers it */
} Setback;

static const Setback SETBACKS[] = {
    {{"failed_requests", "More failed requests", .trouble = "failed more of its requests",
      .advice = "Read the server's log for that time. The latencies leave failed requests out."},
     REQUEST_FAILURES,
     REQUEST_FAILURES,
     true},
    {{"slower_serving", "Slower serving", .trouble = "served requests more slowly",
      .advice = "Try the playbooks tail_latency_regression and low_gpu_utilization."},
     P99_LATENCY,
     SERVED_REQUESTS,
     false},
    {{"failed_steps", "More failed steps", .trouble = "failed or repeated more of its steps",
      .advice = "Read the job's log for crashes and restarts."},
     STEP_FAILURES,
     STEP_FAILURES,
     true},
    {{"slower_training", "Slower training", .trouble = "trained more slowly",
      .advice = "Try the playbooks distributed_straggler and low_gpu_utilization."},
     TRAINED_TOKENS,
     WALL_TIME,
     false},
    {{"longer_waits", "Longer waits", .trouble = "kept its jobs waiting longer",
      .advice = "Try the playbook scheduler_backpressure, with the cluster's GPU metrics."},
     P95_WAIT,
     MEAN_WAIT,
     false},
};

static bool is_explained_here(const Comparison *comparison, const Setback *setback)
{
    return outcome_activity(setback->first) == comparison->activity;
}

static void add_setback(Comparison *comparison, const Setback *setback, Figure figure,
                        const char *where)
{
    bool is_own = is_explained_here(comparison, setback);
    const char *aside = is_own && !setback->is_failure ? comparison->checks[0].aside : NULL;
    Check *check = check_start(comparison, &setback->question);
    check_add(check, figure);
    check_conclude(check);
    check->evidence = pr_intern_format("%s%s", check->evidence, where);
    check->advice = aside != NULL ? aside : check->advice;
    check->is_setback = true;
    comparison->is_worse |= is_own;
    /* It belongs beside the symptom, before the causes. */
    for (; check > comparison->checks + 1 && !check[-1].is_setback; check--) {
        Check setback_check = *check;
        *check = check[-1];
        check[-1] = setback_check;
    }
}

void setbacks_add_longer_waits(Comparison *comparison, Figure figure)
{
    add_setback(comparison, &SETBACKS[PR_COUNT(SETBACKS) - 1], figure, "");
}

/* Only the requests that succeed count as throughput, so it falls when they fail. */
static bool follows_from_failures(const Comparison *comparison, Outcome outcome,
                                  const PrValue *point)
{
    return (outcome == SERVED_TOKENS || outcome == SERVED_REQUESTS) &&
           outcome_figure(comparison, REQUEST_FAILURES, point).verdict == SUPPORTED;
}

static bool check_setback(Comparison *comparison, const Setback *setback, PrError *error)
{
    if (is_explained_here(comparison, setback) && !setback->is_failure &&
        comparison->checks[0].verdict == SUPPORTED) {
        return true;
    }
    for (Outcome outcome = setback->first; outcome <= setback->last; outcome++) {
        const PrValue *point = outcome_worst_point(comparison, outcome);
        Figure figure = outcome_figure(comparison, outcome, point);
        if (figure.verdict == SUPPORTED && !follows_from_failures(comparison, outcome, point)) {
            bool ok = outcome_add_timeline(comparison, outcome, point, &figure, error);
            add_setback(comparison, setback, figure, outcome_where(outcome, point));
            return ok;
        }
        if (figure.verdict == NOT_SUPPORTED) {
            comparison_examined(comparison, setback->question.id);
        }
    }
    return true;
}

bool setbacks_check(Comparison *comparison, PrError *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < PR_COUNT(SETBACKS); i++) {
        ok = check_setback(comparison, &SETBACKS[i], error);
    }
    return ok;
}
