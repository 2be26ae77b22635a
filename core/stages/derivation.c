#include "stages/derivation.h"

static void replace_column(PrColumn *old, PrColumn column)
{
    column.label = old->label;
    if (old->role == PR_ROLE_KEY || (old->role == PR_ROLE_TIME && column.type == PR_TIME)) {
        column.role = old->role;
    }
    *old = column;
}

void derivation_add(Derivation *derivation, const char *name, Expr *expr)
{
    PrColumn column = term_column(expr, name);
    size_t index = schema_find(&derivation->schema, name);
    scope_note_column(expr->scope, name, expr);
    if (index != PR_NOT_FOUND) {
        replace_column(&derivation->schema.columns[index], column);
    } else {
        index = schema_add(&derivation->schema, &column);
        derivation->added_count++;
    }
    derivation->steps =
        mem_append(derivation->steps, derivation->step_count, sizeof *derivation->steps);
    derivation->steps[derivation->step_count++] = (DerivationStep){expr, index};
}

bool derivation_add_terms(Derivation *derivation, Scope *scope, Terms terms, PrError *error)
{
    for (size_t i = 0; i < terms.count; i++) {
        Expr *expr = expr_bind(scope, terms.items[i].syntax, &derivation->schema, error);
        if (expr == NULL) {
            return false;
        }
        derivation_add(derivation, terms.items[i].name, expr);
    }
    return true;
}

Batch derivation_apply(Derivation *derivation, const Batch *batch)
{
    if (derivation->columns == NULL) {
        derivation->columns = mem_allocate(derivation->schema.count, sizeof(PrValue *));
    }
    for (size_t i = 0; i < derivation->schema.count - derivation->added_count; i++) {
        derivation->columns[i] = batch->columns[i];
    }
    Batch derived = {derivation->columns, batch->rows};
    for (size_t i = 0; i < derivation->step_count; i++) {
        const DerivationStep *step = &derivation->steps[i];
        derivation->columns[step->column] = expr_evaluate(step->expr, &derived);
    }
    return derived;
}

void derivation_release(Derivation *derivation)
{
    schema_release(&derivation->schema);
    free(derivation->steps);
    free(derivation->columns);
}
