/* Comparing, three-valued logic, and choosing between values. */
#include "base/error.h"
#include "stages/expr/coerce.h"
#include "stages/expr/function.h"
#include "table/value.h"

/* A comparison is the set of outcomes that make it true. */
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

typedef struct Members {
    PrValue *ascending;
    size_t count;
    bool has_null;
} Members;

static int64_t outcome_is(int wanted, bool is_less, bool is_greater)
{
    return (wanted >> (1 + is_greater - is_less)) & 1;
}

static int64_t compare_texts(int wanted, PrValue a, PrValue b)
{
    if (a.text == NULL || b.text == NULL) {
        return PR_NULL_INT;
    }
    bool needs_order = wanted != EQUAL && wanted != (LESS | GREATER);
    int order = needs_order ? value_compare(PR_TEXT, a, b) : a.text != b.text;
    return outcome_is(wanted, 0 > order, order > 0);
}

static void compare(Expr *call, const PrValue *const *arguments, size_t rows)
{
    PrType type = call->arguments[0]->column.type;
    int wanted = call->variant;
    PrValue *results = call->values;
    for (size_t row = 0; row < rows; row++) {
        PrValue a = arguments[0][row];
        PrValue b = arguments[1][row];
        if (type == PR_TEXT) {
            results[row].integer = compare_texts(wanted, a, b);
        } else if (pr_is_null(type, a) || pr_is_null(type, b)) {
            results[row].integer = PR_NULL_INT;
        } else if (type == PR_REAL) {
            results[row].integer = outcome_is(wanted, b.real > a.real, a.real > b.real);
        } else {
            results[row].integer = outcome_is(wanted, b.integer > a.integer, a.integer > b.integer);
        }
    }
}

static bool bind_comparison(Expr *call, PrError *error)
{
    PrColumn common;
    return coerce_together(call->arguments, call->count, &common, error);
}

/* The variant is the value that settles the result: 0 for `and`, 1 for `or`. */
static void connect(Expr *call, const PrValue *const *arguments, size_t rows)
{
    int64_t decisive = call->variant;
    for (size_t row = 0; row < rows; row++) {
        int64_t a = arguments[0][row].integer;
        int64_t b = arguments[1][row].integer;
        int64_t otherwise = a < b ? a : b; /* null is the least integer */
        bool is_decided = (a == decisive) | (b == decisive);
        call->values[row].integer = is_decided ? decisive : otherwise;
    }
}

static void invert(Expr *call, const PrValue *const *arguments, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        int64_t flag = arguments[0][row].integer;
        call->values[row].integer = flag == PR_NULL_INT ? flag : !flag;
    }
}

static void test_null(Expr *call, const PrValue *const *arguments, size_t rows)
{
    PrType type = call->arguments[0]->column.type;
    for (size_t row = 0; row < rows; row++) {
        call->values[row].integer = pr_is_null(type, arguments[0][row]);
    }
}

/* Equal values get equal bits: text is interned, and adding zero mends a negative zero. */
static PrValue canonical(PrType type, PrValue value)
{
    return type == PR_REAL ? pr_real(value.real + 0.0) : value;
}

static int compare_bits(const void *left, const void *right)
{
    return value_compare(PR_INT, *(const PrValue *)left, *(const PrValue *)right);
}

static PrValue is_member(Expr *call, const PrValue *arguments)
{
    const Members *members = call->state;
    PrValue value = canonical(call->arguments[0]->column.type, arguments[0]);
    if (bsearch(&value, members->ascending, members->count, sizeof value, compare_bits) != NULL) {
        return pr_int(true);
    }
    return pr_int(members->has_null ? PR_NULL_INT : false);
}

static bool bind_membership(Expr *call, PrError *error)
{
    if (!bind_comparison(call, error)) {
        return false;
    }
    PrArena *arena = &call->scope->arena;
    Members *members = arena_allocate(arena, 1, sizeof *members);
    members->ascending = arena_allocate(arena, call->count, sizeof(PrValue));
    for (size_t i = 1; i < call->count; i++) {
        const Expr *member = call->arguments[i];
        if (member->kind != EXPR_CONSTANT) {
            return error_set(error, "'in' takes constants, and '%s' is not one; text needs quotes",
                             expr_text(member));
        }
        members->has_null |= pr_is_null(member->column.type, member->constant);
        members->ascending[members->count++] = canonical(member->column.type, member->constant);
    }
    qsort(members->ascending, members->count, sizeof(PrValue), compare_bits);
    call->state = members;
    call->count = 1;
    return true;
}

static void choose(Expr *call, const PrValue *const *arguments, size_t rows)
{
    size_t count = call->count;
    for (size_t row = 0; row < rows; row++) {
        size_t at = 0;
        while (at + 1 < count && arguments[at][row].integer != 1) {
            at += 2;
        }
        size_t chosen = at + 1 < count ? at + 1 : at;
        call->values[row] = chosen < count ? arguments[chosen][row] : pr_null(call->column.type);
    }
}

static bool is_condition(const Expr *call, size_t argument)
{
    return argument % 2 == 0 && argument + 1 < call->count;
}

static bool bind_choice(Expr *call, PrError *error)
{
    Expr **results = arena_allocate(&call->scope->arena, call->count, sizeof(Expr *));
    size_t count = 0;
    for (size_t i = 0; i < call->count; i++) {
        if (!is_condition(call, i)) {
            results[count++] = call->arguments[i];
        } else if (!coerce_type(&call->arguments[i], PR_BOOL, error)) {
            return false;
        }
    }
    if (!coerce_together(results, count, &call->column, error)) {
        return false;
    }
    for (size_t i = 0; i < call->count; i++) {
        if (!is_condition(call, i)) {
            call->arguments[i] = results[i / 2];
        }
    }
    return true;
}

/* The first value that is not null, unless a later one compares with it as the variant says. */
static void pick(Expr *call, const PrValue *const *arguments, size_t rows)
{
    PrType type = call->column.type;
    for (size_t row = 0; row < rows; row++) {
        PrValue best = arguments[0][row];
        for (size_t i = 1; i < call->count; i++) {
            PrValue value = arguments[i][row];
            int order = pr_is_null(type, value) ? 0 : value_compare(type, value, best);
            if (pr_is_null(type, best) || outcome_is(call->variant, 0 > order, order > 0)) {
                best = value;
            }
        }
        call->values[row] = best;
    }
}

static bool bind_pick(Expr *call, PrError *error)
{
    return coerce_together(call->arguments, call->count, &call->column, error);
}

#define COMPARISON(name, outcomes)                                             \
    {                                                                          \
        name, 2, 2, NULL, PR_BOOL, .kernel = compare, .bind = bind_comparison, \
                                   .variant = (outcomes)                       \
    }

const Function LOGIC_FUNCTIONS[] = {
    COMPARISON("==", EQUAL),
    COMPARISON("!=", LESS | GREATER),
    COMPARISON("<", LESS),
    COMPARISON("<=", LESS | EQUAL),
    COMPARISON(">", GREATER),
    COMPARISON(">=", GREATER | EQUAL),
    {"and", 2, 2, "cc", PR_BOOL, .kernel = connect, .variant = false},
    {"or", 2, 2, "cc", PR_BOOL, .kernel = connect, .variant = true},
    {"not", 1, 1, "c", PR_BOOL, .kernel = invert},
    {"is null", 1, 1, ".", PR_BOOL, .kernel = test_null},
    {"in", 2, FUNCTION_ANY_COUNT, NULL, PR_BOOL, .scalar = is_member, .bind = bind_membership},
    {"if", 2, FUNCTION_ANY_COUNT, .kernel = choose, .bind = bind_choice},
    {"coalesce", 1, FUNCTION_ANY_COUNT, .kernel = pick, .bind = bind_pick},
    {"least", 1, FUNCTION_ANY_COUNT, .kernel = pick, .bind = bind_pick, .variant = LESS},
    {"greatest", 1, FUNCTION_ANY_COUNT, .kernel = pick, .bind = bind_pick, .variant = GREATER},
    {0},
};
