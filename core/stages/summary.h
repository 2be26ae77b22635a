/* Aggregates for each group: the work of `aggregate`, `top` and `pivot`. */
#ifndef STAGES_SUMMARY_H
#define STAGES_SUMMARY_H

#include "stages/formulas.h"
#include "stages/groups.h"
#include "stages/unit_guard.h"

/* The states of one aggregate, by group. */
typedef struct States {
    char *bytes;
    size_t capacity;
    size_t owner; /* the aggregate whose states serve: percentiles of one value share theirs */
    UnitGuard guard;
} States;

/* Start from zeros, with `formulas` split. */
typedef struct Summary {
    Formulas formulas;
    Groups groups;
    Schema schema; /* the keys, then the terms */
    States *states;
} Summary;

bool summary_bind(Summary *summary, const Stage *stage, Terms keys, PrError *error);
bool summary_push(Summary *summary, const Batch *batch, PrError *error);
/* Adds what one group has gathered to the group with these keys, which may be new. */
void summary_merge(Summary *summary, size_t from, const PrValue *keys);
/* Called after the last batch. */
bool summary_check(const Summary *summary, const Stage *stage, PrError *error);
/* Pushes a row for each group from `first` on. */
bool summary_replay(Summary *summary, size_t first, Sink sink, PrError *error);
/* The same rows, for the caller to destroy. */
Table *summary_table(Summary *summary, size_t first);
void summary_release(Summary *summary);

#endif
