/* Functions of numbers. Outside its domain a function gives null. */
#include "base/error.h"
#include "stages/expr/coerce.h"
#include "stages/expr/function.h"

typedef enum Unary { SAME, ABS, FLOOR, CEIL, SQRT, EXP, LN, LOG2, LOG10 } Unary;

static double same(double number)
{
    return number;
}

static double (*const UNARY[])(double) = {
    [SAME] = same, [ABS] = fabs, [FLOOR] = floor, [CEIL] = ceil,   [SQRT] = sqrt,
    [EXP] = exp,   [LN] = log,   [LOG2] = log2,   [LOG10] = log10,
};

static void apply_unary(Expr *call, const PrValue *const *arguments, size_t rows)
{
    double (*function)(double) = UNARY[call->variant];
    for (size_t row = 0; row < rows; row++) {
        call->values[row].real = function(arguments[0][row].real) + 0.0; /* no negative zero */
    }
}

static PrValue logarithm(Expr *call, const PrValue *arguments)
{
    double number = arguments[0].real;
    return number > 0 ? pr_real(UNARY[call->variant](number)) : pr_null(PR_REAL);
}

static PrValue power(Expr *call, const PrValue *arguments)
{
    (void)call;
    return pr_real(pow(arguments[0].real, arguments[1].real));
}

static PrValue rounded(Expr *call, const PrValue *arguments)
{
    double number = arguments[0].real;
    double digits = call->count > 1 ? (double)arguments[1].integer : 0;
    double scale = pow(10, fabs(digits));
    double result = digits >= 0 ? round(number * scale) / scale : round(number / scale) * scale;
    return pr_real(isfinite(result) ? result + 0.0 : number);
}

static PrValue integer_size(Expr *call, const PrValue *arguments)
{
    (void)call;
    return pr_int(llabs(arguments[0].integer));
}

static bool keep_meaning(Expr *call, PrError *error)
{
    (void)error;
    call->column.unit = call->arguments[0]->column.unit;
    call->column.better = call->arguments[0]->column.better;
    call->is_rescaled = call->arguments[0]->is_rescaled;
    call->may_be_retimed = call->arguments[0]->may_be_retimed;
    call->factor_taken = call->arguments[0]->factor_taken;
    return true;
}

static bool bind_abs(Expr *call, PrError *error)
{
    call->column.unit = expr_column(call->arguments[0], NULL).unit;
    if (call->arguments[0]->column.type != PR_INT) {
        return coerce_type(&call->arguments[0], PR_REAL, error);
    }
    call->column.type = PR_INT;
    call->kernel = NULL;
    call->scalar = integer_size;
    return true;
}

static bool bind_convert(Expr *call, PrError *error)
{
    const Expr *unit = call->arguments[1];
    if (unit->kind != EXPR_CONSTANT || unit->constant.text == NULL) {
        return error_set(error, "convert() takes a unit in quotes, such as \"GiB\"");
    }
    call->count = 1;
    return coerce_unit(&call->arguments[0], unit->constant.text, error) &&
           keep_meaning(call, error);
}

const Function NUMBER_FUNCTIONS[] = {
    {"abs", 1, 1, ".", PR_REAL, .kernel = apply_unary, .bind = bind_abs, .variant = ABS},
    {"floor", 1, 1, "r", PR_REAL, .kernel = apply_unary, .bind = keep_meaning, .variant = FLOOR},
    {"ceil", 1, 1, "r", PR_REAL, .kernel = apply_unary, .bind = keep_meaning, .variant = CEIL},
    {"round", 1, 2, "ri", PR_REAL, .scalar = rounded, .bind = keep_meaning},
    {"sqrt", 1, 1, "r", PR_REAL, .kernel = apply_unary, .variant = SQRT},
    {"exp", 1, 1, "r", PR_REAL, .kernel = apply_unary, .variant = EXP},
    {"ln", 1, 1, "r", PR_REAL, .scalar = logarithm, .variant = LN},
    {"log2", 1, 1, "r", PR_REAL, .scalar = logarithm, .variant = LOG2},
    {"log10", 1, 1, "r", PR_REAL, .scalar = logarithm, .variant = LOG10},
    {"pow", 2, 2, "rr", PR_REAL, .scalar = power},
    {"convert", 2, 2, "rt", PR_REAL, .kernel = apply_unary, .bind = bind_convert, .variant = SAME},
    {0},
};
