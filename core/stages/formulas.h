/* Terms with aggregates in them, such as `share: sum(a) / sum(b)`, split into those aggregates and
 * what is then done with their results. */
#ifndef STAGES_FORMULAS_H
#define STAGES_FORMULAS_H

#include "stages/aggregates/aggregate.h"
#include "stages/derivation.h"

/* Start from zeros. */
typedef struct Formulas {
    Terms terms; /* once split, these read each aggregate as a column */
    Terms calls; /* the aggregates, under the names of those columns */
    Aggregate *aggregates;
    /* Takes some leading columns and then one per aggregate, and adds one per term. */
    Derivation results;
} Formulas;

/* Takes formulas->terms apart, and checks them. */
bool formulas_split(Formulas *formulas, PrArena *arena, PrError *error);
/* Fails if a column outside an aggregate is neither one of `keys` nor an earlier term. */
bool formulas_check_gathered(const Formulas *formulas, Terms keys, PrError *error);
bool formulas_need_times(const Formulas *formulas);

bool formulas_bind(Formulas *formulas, Scope *scope, const Schema *input, const Schema *leading,
                   PrError *error);
/* Where formulas->results has this term's column. */
size_t formulas_column(const Formulas *formulas, size_t term);
void formulas_release(Formulas *formulas);

#endif
