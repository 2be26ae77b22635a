/* Expressions bound to a schema, and evaluated a column at a time. */
#ifndef STAGES_EXPR_EXPR_H
#define STAGES_EXPR_EXPR_H

#include "stages/expr/syntax.h"
#include "table/table.h"

#include <perfreport/pattern.h>

typedef struct Expr Expr;

typedef struct Search {
    PrPattern *pattern;
    PrMatcher *matcher;
} Search;

/* A column that an earlier line made, with what its Expr had taken. */
typedef struct MadeColumn {
    const char *name;
    int percents_taken;
    double factor_taken;
} MadeColumn;

/* What the expressions of one pipeline share, and live as long as. Start from zeros. */
typedef struct Scope {
    const PrZone *zone;
    PrTime now;
    PrArena arena;
    PrBuffer scratch;
    Search *searches;
    size_t search_count;
    MadeColumn *made_columns;
    size_t made_column_count;
    bool has_failed; /* an evaluation met a fault, so its values must not be used */
    PrError fault;
    bool is_error_placed; /* the error on its way out names its line already */
} Scope;

/* Compiles a pattern that the scope will release. */
bool scope_add_search(Scope *scope, const char *pattern, Search *search, PrError *error);
void scope_note_column(Scope *scope, const char *name, const Expr *expr);
void scope_release(Scope *scope);

/* Fills call->values. */
typedef void (*Kernel)(Expr *call, const PrValue *const *arguments, size_t rows);
/* The result for one row. */
typedef PrValue (*Scalar)(Expr *call, const PrValue *arguments);

typedef enum ExprKind { EXPR_COLUMN, EXPR_CONSTANT, EXPR_CALL } ExprKind;

struct Expr {
    ExprKind kind;
    Scope *scope;
    PrText source;
    PrColumn column;
    bool is_untyped;     /* the constant null, until it meets something with a type */
    bool is_rescaled;    /* by a bare number, so that its unit may no longer hold */
    bool may_be_retimed; /* one such number was a factor between units of time, such as 60 */
    /* How often a column in % was a factor, less how often a divisor. It counted as a fraction, so
     * a 100 that is written to undo the percentage has nothing left to do. */
    int percents_taken;
    double factor_taken; /* likewise, what making a rate's units cancel multiplied it by; or 0 */
    size_t index;        /* of a column */
    PrValue constant;
    PrValue *values;

    Expr **arguments;
    size_t count;
    const PrValue **inputs; /* the arguments' values in this batch */
    Kernel kernel;
    Scalar scalar;
    int variant; /* which of the functions that share this code it is */
    void *state;
    struct Memo *memo;
};

/* Finds the faults that need no schema: unknown functions, argument counts, bad patterns. */
bool expr_check(const Syntax *syntax, PrError *error);
/* `syntax` has passed expr_check. NULL on failure. */
Expr *expr_bind(Scope *scope, const Syntax *syntax, const Schema *schema, PrError *error);
/* Valid until the batch goes or this is called again. */
const PrValue *expr_evaluate(Expr *expr, const Batch *batch);

/* The column that holds the results under this name. */
PrColumn expr_column(const Expr *expr, const char *name);
/* As written, for messages. Interned. */
const char *expr_text(const Expr *expr);

Expr *expr_constant(Scope *scope, PrType type, PrValue value);
/* A call with one argument, worked out at once if that is a constant. */
Expr *expr_apply(Expr *argument, PrType type, Kernel kernel, void *state);

#endif
