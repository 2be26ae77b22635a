#include "stages/expr/function.h"

#include "base/error.h"
#include "base/intern.h"
#include "input/pattern.h"
#include "stages/expr/coerce.h"
#include "text/suggest.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <ctype.h>

enum { MOST_SCALAR_ARGUMENTS = 3, MEMO_BITS = 9 };

static const Function *const FAMILIES[] = {ARITHMETIC_FUNCTIONS, LOGIC_FUNCTIONS,
                                           NUMBER_FUNCTIONS,     TEXT_FUNCTIONS,
                                           TIME_FUNCTIONS,       CONVERSION_FUNCTIONS};

/* Recent results of a scalar whose first argument alone varies. Labels and times repeat a lot. */
typedef struct Memo {
    PrValue arguments[1 << MEMO_BITS];
    PrValue results[1 << MEMO_BITS];
} Memo;

/* Also offers every name to `suggestion`, if there is one. */
static const Function *find(const char *name, Suggestion *suggestion)
{
    for (size_t i = 0; i < PR_COUNT(FAMILIES); i++) {
        for (const Function *function = FAMILIES[i]; function->name != NULL; function++) {
            if (strcmp(function->name, name) == 0) {
                return function;
            }
            if (suggestion != NULL && isalpha((unsigned char)function->name[0])) {
                suggest_offer(suggestion, function->name);
            }
        }
    }
    return NULL;
}

bool function_exists(const char *name)
{
    return find(name, NULL) != NULL;
}

bool function_check_count(const Syntax *call, size_t least, size_t most, PrError *error)
{
    if (call->count >= least && call->count <= most) {
        return true;
    }
    const char *range = "";
    if (most != least) {
        range = most == FUNCTION_ANY_COUNT ? " or more" : intern_format(" or %zu", most);
    }
    return error_set(error, "%s() takes %zu%s argument%s, not %zu", call->name, least, range,
                     pr_plural((int64_t)most), call->count);
}

static bool check_pattern(const Syntax *syntax, PrError *error)
{
    if (syntax->kind != SYNTAX_CONSTANT || syntax->type != PR_TEXT) {
        return error_set(error, "expected a pattern in quotes, found '%s'", intern(syntax->source));
    }
    PrPattern *pattern = pattern_compile(syntax->value.text, PR_PATTERN_CHARACTERS, error);
    bool ok = pattern != NULL;
    pattern_destroy(pattern);
    return ok;
}

static bool has_null(const Syntax *call)
{
    return call->arguments[0]->kind == SYNTAX_NULL || call->arguments[1]->kind == SYNTAX_NULL;
}

bool function_check(const Syntax *call, PrError *error)
{
    Suggestion suggestion = {.typed = call->name};
    const Function *function = find(call->name, &suggestion);
    if (function == NULL) {
        return error_set(error, "unknown function '%s'%s", call->name, suggest_hint(&suggestion));
    }
    if (text_equal(call->name, "~") || text_equal(call->name, "!~")) {
        return check_pattern(call->arguments[1], error);
    }
    if ((text_equal(call->name, "==") || text_equal(call->name, "!=")) && has_null(call)) {
        return error_set(error,
                         "comparing with null is never true; use 'is null' or 'is not null'");
    }
    return function_check_count(call, function->least, function->most, error);
}

static PrValue call_scalar(Expr *call, const PrValue *const *arguments, size_t row)
{
    PrValue cells[MOST_SCALAR_ARGUMENTS];
    for (size_t i = 0; i < call->count; i++) {
        cells[i] = arguments[i][row];
        if (pr_is_null(call->arguments[i]->column.type, cells[i])) {
            return pr_null(call->column.type);
        }
    }
    return call->scalar(call, cells);
}

static void run_scalar(Expr *call, const PrValue *const *arguments, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        call->values[row] = call_scalar(call, arguments, row);
    }
}

/* Every entry starts as the one true of any scalar: null gives null. */
static Memo *memo_create(const Expr *call)
{
    Memo *memo = arena_allocate(&call->scope->arena, 1, sizeof *memo);
    for (size_t i = 0; i < PR_COUNT(memo->arguments); i++) {
        memo->arguments[i] = pr_null(call->arguments[0]->column.type);
        memo->results[i] = pr_null(call->column.type);
    }
    return memo;
}

static void run_remembering(Expr *call, const PrValue *const *arguments, size_t rows)
{
    Memo *memo = call->memo;
    for (size_t row = 0; row < rows; row++) {
        PrValue argument = arguments[0][row];
        size_t slot = (uint64_t)argument.integer * UINT64_C(0x9E3779B97F4A7C15) >> (64 - MEMO_BITS);
        if (memo->arguments[slot].integer != argument.integer) {
            memo->arguments[slot] = argument;
            memo->results[slot] = call_scalar(call, arguments, row);
        }
        call->values[row] = memo->results[slot];
    }
}

static bool is_worth_remembering(const Expr *call)
{
    for (size_t i = 0; i < call->count; i++) {
        if ((call->arguments[i]->kind == EXPR_CONSTANT) == (i == 0)) {
            return false;
        }
    }
    return call->count > 0 && call->arguments[0]->column.type != PR_REAL;
}

static bool coerce_arguments(Expr *call, const char *takes, PrError *error)
{
    static const char letters[] = {
        [PR_REAL] = 'r', [PR_INT] = 'i', [PR_TIME] = 'm', [PR_BOOL] = 'c', [PR_TEXT] = 't'};
    for (size_t i = 0; takes != NULL && i < call->count; i++) {
        const char *letter = memchr(letters, takes[i], sizeof letters);
        if (letter != NULL &&
            !coerce_type(&call->arguments[i], (PrType)(letter - letters), error)) {
            return false;
        }
    }
    return true;
}

bool function_bind(const char *name, Expr *call, PrError *error)
{
    const Function *function = find(name, NULL);
    call->column.type = function->gives;
    call->kernel = function->kernel;
    call->scalar = function->scalar;
    call->variant = function->variant;
    if (!coerce_arguments(call, function->takes, error) ||
        (function->bind != NULL && !function->bind(call, error))) {
        return false;
    }
    if (call->kernel == NULL) {
        call->memo = is_worth_remembering(call) ? memo_create(call) : NULL;
        call->kernel = call->memo != NULL ? run_remembering : run_scalar;
    }
    return true;
}
