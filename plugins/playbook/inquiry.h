/* One playbook applied to a run and its baseline. Text is interned unless it is a literal. */
#ifndef PLAYBOOK_INQUIRY_H
#define PLAYBOOK_INQUIRY_H

#include "lib/warehouse/query/session.h"
#include "playbook/signal.h"

typedef enum Role { RUN, BASELINE, EXPERIMENT, ROLE_COUNT } Role;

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
} RunFacts;

/* The rank that is furthest behind. Its node and GPU are NULL where the steps do not name them. */
typedef struct Suspect {
    const char *rank;
    const char *node;
    const char *gpu;
} Suspect;

typedef struct Inquiry {
    PrSource *source;
    Session *session;
    const struct Playbook *playbook;
    Signal *signals; /* the playbook's, with the user's changes */
    RunFacts runs[ROLE_COUNT];
    Rows slices; /* of signals.sql */
    Suspect suspect;
    struct Check *checks; /* the symptom comes first */
    size_t check_count;
} Inquiry;

typedef struct Playbook {
    const char *name;
    const Signal *signals;
    size_t signal_count;
    /* Adds the checks. */
    bool (*examine)(Inquiry *inquiry, PrError *error);
} Playbook;

extern const Playbook TAIL_LATENCY;
extern const Playbook LOW_UTILIZATION;
extern const Playbook STRAGGLER;
extern const Playbook BACKPRESSURE;

/* Set `host`, `source` and `playbook` first. Reads the options, the runs and their signals. */
bool inquiry_open(Inquiry *inquiry, PrError *error);
/* Also after a failed open. */
void inquiry_close(Inquiry *inquiry);

/* Runs `query` over the compared runs, with its lineage. Free rows->cells even after a failure. */
bool inquiry_fetch(const Inquiry *inquiry, SessionQuery query, Rows *rows, PrError *error);

/* One of the playbook's own. */
const Signal *inquiry_signal(const Inquiry *inquiry, const char *name);
double inquiry_threshold(const Inquiry *inquiry, const char *name);

const char *role_name(Role role);

static inline const PrValue *rows_at(const Rows *rows, size_t row)
{
    return rows->cells + row * rows->width;
}

static inline bool row_is_of(const Inquiry *inquiry, const PrValue *row, Role role)
{
    return row[0].text == inquiry->runs[role].id;
}

#endif
