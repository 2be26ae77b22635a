/* Finding the rows of another table that have a row's keys. */
#ifndef STAGES_LOOKUP_H
#define STAGES_LOOKUP_H

#include "stages/chains.h"
#include "stages/groups.h"

/* Start from zeros. */
typedef struct Lookup {
    Groups own;
    Groups other;
    Chains chains; /* the other table's rows */
} Lookup;

/* Pairs the keys, converting their types and units as a comparison would. */
bool lookup_bind(Lookup *lookup, Scope *scope, Terms own_keys, const Schema *own, Terms other_keys,
                 const Schema *other, PrError *error);
bool lookup_load(Lookup *lookup, const Table *other, PrError *error);
/* The first row that matches one of groups_tuples(&lookup->own), or PR_NOT_FOUND. */
size_t lookup_first(const Lookup *lookup, const PrValue *keys);
/* How many rows match it. */
size_t lookup_count(const Lookup *lookup, const PrValue *keys);
void lookup_release(Lookup *lookup);

#endif
