#include "stages/expr/expr.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "input/pattern.h"
#include "stages/expr/function.h"

enum { LONGEST_QUOTED = 80 };

bool scope_add_search(Scope *scope, const char *pattern, Search *search, PrError *error)
{
    search->pattern = pattern_compile(pattern, PR_PATTERN_CHARACTERS, error);
    if (search->pattern == NULL) {
        return false;
    }
    search->matcher = matcher_create(search->pattern);
    scope->searches = mem_append(scope->searches, scope->search_count, sizeof *search);
    scope->searches[scope->search_count++] = *search;
    return true;
}

void scope_note_column(Scope *scope, const char *name, const Expr *expr)
{
    if (expr->percents_taken != 0 || expr->factor_taken != 0 || scope->made_column_count > 0) {
        scope->made_columns = arena_append(&scope->arena, scope->made_columns,
                                           scope->made_column_count, sizeof(MadeColumn));
        scope->made_columns[scope->made_column_count++] =
            (MadeColumn){name, expr->percents_taken, expr->factor_taken};
    }
}

static MadeColumn made_column(const Scope *scope, const char *name)
{
    for (size_t i = scope->made_column_count; i-- > 0;) {
        if (strcmp(scope->made_columns[i].name, name) == 0) {
            return scope->made_columns[i];
        }
    }
    return (MadeColumn){0};
}

void scope_release(Scope *scope)
{
    for (size_t i = 0; i < scope->search_count; i++) {
        matcher_destroy(scope->searches[i].matcher);
        pattern_destroy(scope->searches[i].pattern);
    }
    free(scope->searches);
    buffer_release(&scope->scratch);
    arena_release(&scope->arena);
}

bool expr_check(const Syntax *syntax, PrError *error)
{
    for (size_t i = 0; i < syntax->count; i++) {
        if (!expr_check(syntax->arguments[i], error)) {
            return false;
        }
    }
    return syntax->kind != SYNTAX_CALL || function_check(syntax, error);
}

static Expr *create(Scope *scope, ExprKind kind, size_t count)
{
    Expr *expr = arena_allocate(&scope->arena, 1, sizeof *expr);
    expr->kind = kind;
    expr->scope = scope;
    expr->count = count;
    expr->arguments = arena_allocate(&scope->arena, count, sizeof(Expr *));
    expr->inputs = arena_allocate(&scope->arena, count, sizeof(PrValue *));
    return expr;
}

Expr *expr_constant(Scope *scope, PrType type, PrValue value)
{
    Expr *constant = create(scope, EXPR_CONSTANT, 0);
    constant->column.type = type;
    constant->constant = value;
    return constant;
}

static bool has_only_constants(const Expr *call)
{
    for (size_t i = 0; i < call->count; i++) {
        if (call->arguments[i]->kind != EXPR_CONSTANT) {
            return false;
        }
    }
    return true;
}

static Expr *fold(Expr *call)
{
    if (!has_only_constants(call)) {
        return call;
    }
    for (size_t i = 0; i < call->count; i++) {
        call->inputs[i] = &call->arguments[i]->constant;
    }
    call->values = &call->constant;
    call->kernel(call, call->inputs, 1);
    call->values = NULL;
    call->kind = EXPR_CONSTANT;
    return call;
}

Expr *expr_apply(Expr *argument, PrType type, Kernel kernel, void *state)
{
    Expr *call = create(argument->scope, EXPR_CALL, 1);
    call->arguments[0] = argument;
    call->source = argument->source;
    call->column = argument->column;
    call->column.type = type;
    call->is_rescaled = argument->is_rescaled;
    call->may_be_retimed = argument->may_be_retimed;
    call->percents_taken = argument->percents_taken;
    call->factor_taken = argument->factor_taken;
    call->kernel = kernel;
    call->state = state;
    return fold(call);
}

/* In SQL, double quotes name a column. Here such a call would quietly be a constant. */
static bool check_quotes(const Expr *call, const Syntax *syntax, const Schema *schema,
                         PrError *error)
{
    if (call->count == 0 || !has_only_constants(call)) {
        return true;
    }
    const Syntax *first = syntax->arguments[0];
    if (first->kind != SYNTAX_CONSTANT || first->type != PR_TEXT ||
        schema_find(schema, first->value.text) == PR_NOT_FOUND) {
        return true;
    }
    return error_set(error, "quotes make text; for the column, write `%s`", first->value.text);
}

static Expr *bind_call(Scope *scope, const Syntax *syntax, const Schema *schema, PrError *error)
{
    Expr *call = create(scope, EXPR_CALL, syntax->count);
    call->source = syntax->source;
    for (size_t i = 0; i < syntax->count; i++) {
        call->arguments[i] = expr_bind(scope, syntax->arguments[i], schema, error);
        if (call->arguments[i] == NULL) {
            return NULL;
        }
    }
    bool ok = check_quotes(call, syntax, schema, error) && function_bind(syntax->name, call, error);
    return ok ? fold(call) : NULL;
}

Expr *expr_bind(Scope *scope, const Syntax *syntax, const Schema *schema, PrError *error)
{
    Expr *expr = NULL;
    switch (syntax->kind) {
    case SYNTAX_CALL:
        return bind_call(scope, syntax, schema, error);
    case SYNTAX_COLUMN:
        expr = create(scope, EXPR_COLUMN, 0);
        if (!schema_require(schema, syntax->name, &expr->index, error)) {
            return NULL;
        }
        expr->column = schema->columns[expr->index];
        expr->percents_taken = made_column(scope, syntax->name).percents_taken;
        expr->factor_taken = made_column(scope, syntax->name).factor_taken;
        break;
    case SYNTAX_CONSTANT:
        expr = expr_constant(scope, syntax->type, syntax->value);
        expr->column.unit = syntax->unit;
        break;
    default:
        expr = expr_constant(scope, PR_REAL, pr_null(PR_REAL));
        expr->is_untyped = true;
    }
    expr->source = syntax->source;
    return expr;
}

const PrValue *expr_evaluate(Expr *expr, const Batch *batch)
{
    if (expr->kind == EXPR_COLUMN) {
        return batch->columns[expr->index];
    }
    if (expr->values == NULL) {
        expr->values = arena_allocate(&expr->scope->arena, BATCH_ROWS, sizeof *expr->values);
        for (size_t row = 0; expr->kind == EXPR_CONSTANT && row < BATCH_ROWS; row++) {
            expr->values[row] = expr->constant;
        }
    }
    if (expr->kind == EXPR_CALL) {
        for (size_t i = 0; i < expr->count; i++) {
            expr->inputs[i] = expr_evaluate(expr->arguments[i], batch);
        }
        expr->kernel(expr, expr->inputs, batch->rows);
    }
    return expr->values;
}

PrColumn expr_column(const Expr *expr, const char *name)
{
    PrColumn column = expr->column;
    column.name = name;
    column.unit = expr->is_rescaled ? NULL : column.unit;
    return column;
}

const char *expr_text(const Expr *expr)
{
    if (expr->source.size <= LONGEST_QUOTED) {
        return intern(expr->source);
    }
    return intern_format("%s...", intern((PrText){expr->source.data, LONGEST_QUOTED}));
}
