/* One playbook applied to a run and its baseline. Text is interned unless it is a literal. */
#ifndef PLAYBOOK_COMPARISON_H
#define PLAYBOOK_COMPARISON_H

#include "lib/warehouse/query/session.h"
#include "playbook/signal.h"

typedef enum Role { RUN, BASELINE, EXPERIMENT, ROLE_COUNT } Role;

/* What a run did, each with outcomes of its own. */
typedef enum Activity { SERVING, TRAINING, WAITING, ACTIVITY_COUNT } Activity;

/* A run is cut into so many windows of time. */
enum { BIN_COUNT = 40 };

typedef struct Windows {
    PrTime origin; /* in the run; PR_NULL_INT if its records have no times */
    double seconds;
} Windows;

/* The columns of signals.sql. */
enum {
    SLICE_RUN,
    SLICE_METRIC,
    SLICE_NODE,
    SLICE_GPU,
    SLICE_POD,
    SLICE_RANK,
    SLICE_LABELS,
    SLICE_BIN,
    SLICE_BIN_SECONDS,
    SLICE_SAMPLES,
    SLICE_TOTAL,
    SLICE_PEAK,
    SLICE_INCREASE,
    SLICE_COVERED_INCREASE,
    SLICE_COVERED_SECONDS,
    SLICE_ORIGIN
};

typedef enum Verdict { NO_DATA, NOT_SUPPORTED, SUPPORTED } Verdict;

/* A query's whole result. Its first column is always run_id. */
typedef struct Rows {
    PrValue *cells; /* row after row */
    size_t width;
    size_t count;
    size_t capacity;
} Rows;

typedef struct RunFacts {
    const char *id; /* NULL for an experiment that was not given */
    const char *workload;
    const char *node_pool;
    const char *gpu_nic_affinity;
    const char *benchmark;
    PrTime start; /* either may be PR_NULL_INT */
    PrTime end;
} RunFacts;

/* The rank that is furthest behind. Its node and GPU are NULL where the steps do not name them. */
typedef struct Suspect {
    const char *rank;
    const char *node;
    const char *gpu;
    bool is_one_of_many;        /* the trouble moves from rank to rank */
    bool was_behind[BIN_COUNT]; /* in which windows; none if it was so throughout */
} Suspect;

typedef struct Comparison {
    PrSource *source;
    Session *session;
    const struct Playbook *playbook;
    Signal *signals; /* the playbook's, with the user's changes */
    RunFacts runs[ROLE_COUNT];
    Rows slices;     /* of signals.sql */
    Windows windows; /* of the slices */
    Rows points[ACTIVITY_COUNT];
    Activity activity; /* the one that the playbook explains */
    bool is_worse;     /* at that activity */
    Suspect suspect;
    struct Check *checks; /* the symptom, other ways of being worse, the causes, the experiment */
    size_t check_count;
} Comparison;

typedef struct Playbook {
    const char *name;
    const Signal *signals;
    size_t signal_count;
    Activity activity;
    /* Adds the checks. */
    bool (*examine)(Comparison *comparison, PrError *error);
} Playbook;

extern const Playbook TAIL_LATENCY;
extern const Playbook LOW_UTILIZATION;
extern const Playbook STRAGGLER;
extern const Playbook BACKPRESSURE;

/* Set `source` and `playbook` first. Reads the options, the runs and their signals. */
bool comparison_open(Comparison *comparison, PrError *error);
/* Also after a failed open. */
void comparison_close(Comparison *comparison);

/* Runs `query` over the compared runs, with its lineage. Free rows->cells even after a failure. */
bool comparison_fetch(const Comparison *comparison, SessionQuery query, Rows *rows, PrError *error);

/* One of the playbook's own. */
const Signal *comparison_signal(const Comparison *comparison, const char *name);
double comparison_threshold(const Comparison *comparison, const char *name);

/* The name of a check as the rule of a finding. */
const char *comparison_rule(const Comparison *comparison, const char *check);
void comparison_examined(const Comparison *comparison, const char *check);

/* PR_NOT_FOUND if the time lies in none. */
size_t window_at(Windows windows, PrTime time);

const char *role_name(Role role);

static inline const PrValue *rows_at(const Rows *rows, size_t row)
{
    return rows->cells + row * rows->width;
}

static inline bool row_is_of(const Comparison *comparison, const PrValue *row, Role role)
{
    return row[0].text == comparison->runs[role].id;
}

#endif
