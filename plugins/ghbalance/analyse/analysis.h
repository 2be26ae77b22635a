/* What the history shows. Figures cover the report's period; steps may look further back.
 * Times are seconds, and NaN where unknown. */
#ifndef GHBALANCE_ANALYSE_ANALYSIS_H
#define GHBALANCE_ANALYSE_ANALYSIS_H

#include "ghbalance/analyse/samples.h"
#include "ghbalance/analyse/thresholds.h"

/* A run of a test is its first attempt in a job, and the retries of that. */
typedef struct Tally {
    size_t runs;
    size_t retried;
    size_t timed_out;
    size_t failed; /* in the end */
} Tally;

/* A test, whichever suites it runs in. */
typedef struct Test {
    const char *name;
    const char *label;    /* as little of the name as tells it from the others */
    const Attempt *worst; /* the pass furthest over its estimate, or else the longest */
    size_t passes;
} Test;

/* On a series' estimate. */
typedef enum Verdict { VERDICT_NONE, VERDICT_FAIR, VERDICT_UNDER, VERDICT_OVER } Verdict;

/* A test in one suite, and so on one kind of machine. */
typedef struct Series {
    size_t suite;
    size_t test;
    Attempt **attempts; /* oldest first */
    size_t count;
    Tally tally;
    Figures passes;
    double weight;    /* what it usually adds to a job */
    double estimate;  /* the newest */
    double suggested; /* a better estimate */
    Verdict verdict;
    double level;        /* the median of the newest few passes in the period */
    bool is_accepted;    /* an `accept` line covers it */
    size_t passes_since; /* runs that passed since the last that failed or timed out */
    const Attempt *first_failure;
    const Attempt *last_failure;
    const Attempt *first_timeout;
    const Attempt *last_timeout;
    const Attempt *last_retried;
    const Attempt *last;
} Series;

/* A lasting change in the time a test takes: a step, or creep. */
typedef struct Step {
    PrShiftKind kind;
    const Series *series;
    const Attempt *previous; /* the last at the old level */
    const Attempt *first;    /* the first at the new one */
    double before;
    double after;
    bool is_slowdown; /* it is part of one */
} Step;

/* One run of a suite: a job for each shard. */
typedef struct Round {
    const Job *slowest;
    size_t suite;
    size_t shard_count;
    size_t attempt_count;
    size_t unnamed_runs;
    double test_seconds;
    double unnamed_seconds;
    bool has_trouble;
} Round;

typedef struct Placement {
    const Series *series;
    double seconds;
    int64_t current; /* shard numbers as the jobs' names have them; this one may be null */
    int64_t planned;
} Placement;

typedef struct ShardLoad {
    int64_t number;
    size_t tests; /* in the plan */
    double current;
    double planned;
} ShardLoad;

/* Its times are those of the slowest shard's tests, each taking its usual time. */
typedef struct Plan {
    Placement *placements; /* longest first */
    size_t count;
    ShardLoad *loads; /* for the shards there are now, or are planned */
    size_t load_count;
    size_t shard_count; /* 0 if there is no plan */
    double current;
    double planned;
    double one_fewer;
    double one_more;
} Plan;

typedef struct Suite {
    const char *name;
    Series *series;
    size_t series_count;
    const Round *model; /* the run that shows what the suite holds now; may be NULL */
    size_t round_count;
    size_t test_count;
    Tally tally;
    size_t job_count;
    size_t broken_count; /* jobs that broke off */
    size_t jobs_since;   /* since the last of those */
    const Job *last_broken;
    Figures slowest; /* the slowest shard's test time, over the runs */
    double wait;     /* the median of that less the mean shard's */
    double idle;     /* what all shards together waited for the slowest */
    double queue;    /* this and the next two are medians over the jobs */
    double duration;
    double overhead; /* the time outside tests */
    Plan plan;
} Suite;

typedef struct Analysis {
    History *history;
    const Thresholds *thresholds;
    Attempt **order; /* all attempts, series by series */
    Test *tests;
    size_t test_count;
    const Test **ranking; /* those that passed, by their worst gap */
    size_t ranked_count;
    Series *series; /* suite by suite */
    size_t series_count;
    Step *steps;
    size_t step_count;
    /* A series' rises of one kind that are neither undone nor accepted, as one. Series by series.
     */
    Step *slowdowns;
    size_t slowdown_count;
    Round *rounds; /* oldest first */
    size_t round_count;
    Suite *suites;
    size_t suite_count;
} Analysis;

/* Also fills in the fields of the history's jobs and attempts that are left to it. */
Analysis analyse(History *history, const Thresholds *thresholds);
void analysis_release(Analysis *analysis);

static inline const Job *job_of_attempt(const Analysis *analysis, const Attempt *attempt)
{
    return &analysis->history->jobs[attempt->job];
}

/* Only a pass says how long a test needs. */
static inline bool attempt_is_sample(const Attempt *attempt)
{
    return attempt->outcome == OUTCOME_PASSED && !attempt->was_retried && !isnan(attempt->elapsed);
}

static inline double attempt_gap(const Attempt *attempt)
{
    return tidy_seconds(attempt->elapsed - attempt->estimate);
}

/* How much sooner the run would have ended with even shards. */
static inline double round_wait(const Round *round)
{
    return tidy_seconds(round->slowest->test_seconds - round->test_seconds / round->shard_count);
}

static inline double round_idle(const Round *round)
{
    return tidy_seconds(round->slowest->test_seconds * round->shard_count - round->test_seconds);
}

static inline double plan_saving(const Plan *plan)
{
    return tidy_seconds(plan->current - plan->planned);
}

#endif
