/* A batch with columns added or replaced, one after another. */
#ifndef STAGES_DERIVATION_H
#define STAGES_DERIVATION_H

#include "stages/terms.h"

typedef struct DerivationStep {
    Expr *expr;
    size_t column;
} DerivationStep;

/* Start from zeros, with the input's columns added to `schema`. */
typedef struct Derivation {
    Schema schema;
    size_t added_count;
    DerivationStep *steps;
    size_t step_count;
    const PrValue **columns;
} Derivation;

/* `expr` is bound to the schema as it stands. A replaced column keeps its label and role. */
void derivation_add(Derivation *derivation, const char *name, Expr *expr);
bool derivation_add_terms(Derivation *derivation, Scope *scope, Terms terms, PrError *error);
/* Valid until the batch goes or this is called again. */
Batch derivation_apply(Derivation *derivation, const Batch *batch);
void derivation_release(Derivation *derivation);

#endif
