/* Which group each row belongs to. */
#ifndef STAGES_GROUPS_H
#define STAGES_GROUPS_H

#include "stages/keyset.h"
#include "stages/terms.h"

enum { GROUPS_MAX = 10000000 };

/* Start from zeros. Without keys there is one group, from the start. */
typedef struct Groups {
    Schema schema; /* a column per key */
    Expr **keys;
    KeySet set;
    PrValue *tuples;
    uint32_t numbers[BATCH_ROWS]; /* the group of each row of the last batch */
} Groups;

bool groups_bind(Groups *groups, Scope *scope, Terms keys, const Schema *input, PrError *error);
/* Fills groups->numbers, starting new groups as needed. */
bool groups_assign(Groups *groups, const Batch *batch, PrError *error);
/* The keys of each row, tuple after tuple, fit for a KeySet. Valid until the next call. */
const PrValue *groups_tuples(Groups *groups, const Batch *batch);
/* " for gpu 3, host a", or "" if `width`, the number of keys to name, is 0. Interned. */
const char *groups_describe(const Groups *groups, const PrValue *tuple, size_t width);
void groups_release(Groups *groups);

#endif
