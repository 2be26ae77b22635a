/* + - * / % and the sign, with the units of their results. */
#include "base/error.h"
#include "base/intern.h"
#include "stages/expr/coerce.h"
#include "stages/expr/function.h"
#include "stages/expr/rates.h"
#include "stages/expr/unit_hints.h"
#include "table/unit.h"
#include "table/value.h"
#include "text/text.h"

typedef enum Operation { ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER } Operation;

/* The least factor between two units of most kinds: days in a week. */
enum { LEAST_UNIT_FACTOR = 7, PERCENT = 100, KELVIN_AT_FREEZING = 273 };

static double real_result(Operation operation, double a, double b)
{
    switch (operation) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return b != 0 ? a / b : (double)NAN;
    default:
        return fmod(a, b);
    }
}

static int64_t integer_result(Operation operation, int64_t a, int64_t b)
{
    int64_t result = 0;
    if (a == PR_NULL_INT || b == PR_NULL_INT) {
        return PR_NULL_INT;
    }
    switch (operation) {
    case ADD:
        return __builtin_add_overflow(a, b, &result) ? PR_NULL_INT : result;
    case SUBTRACT:
        return __builtin_sub_overflow(a, b, &result) ? PR_NULL_INT : result;
    case MULTIPLY:
        return __builtin_mul_overflow(a, b, &result) ? PR_NULL_INT : result;
    default:
        return b != 0 ? a % b : PR_NULL_INT;
    }
}

static void compute(Expr *call, const PrValue *const *arguments, size_t rows)
{
    Operation operation = (Operation)call->variant;
    const PrValue *a = arguments[0];
    const PrValue *b = arguments[1];
    PrValue *results = call->values;
    if (call->column.type == PR_REAL) {
        for (size_t row = 0; row < rows; row++) {
            results[row].real = real_result(operation, a[row].real, b[row].real);
        }
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        results[row].integer = integer_result(operation, a[row].integer, b[row].integer);
    }
}

static PrValue seconds_between(Expr *call, const PrValue *times)
{
    (void)call;
    return pr_real((double)((__int128)times[0].integer - times[1].integer) / (double)PR_SECOND);
}

static PrValue moved_time(Expr *call, const PrValue *arguments)
{
    size_t time = call->arguments[0]->column.type == PR_TIME ? 0 : 1;
    double span = round(arguments[1 - time].real * (double)PR_SECOND);
    if (fabs(span) >= (double)INT64_MAX) {
        return pr_null(PR_TIME);
    }
    return pr_int(integer_result((Operation)call->variant, arguments[time].integer, (int64_t)span));
}

static bool bind_time_sum(Expr *call, PrError *error)
{
    Expr **arguments = call->arguments;
    call->kernel = NULL;
    if (call->variant == SUBTRACT && !type_is_number(arguments[1]->column.type)) {
        call->scalar = seconds_between;
        call->column.unit = intern_string("s");
        return coerce_type(&arguments[0], PR_TIME, error) &&
               coerce_type(&arguments[1], PR_TIME, error);
    }
    Expr **span = &arguments[arguments[0]->column.type == PR_TIME ? 1 : 0];
    call->scalar = moved_time;
    call->column.type = PR_TIME;
    if (expr_column(*span, NULL).unit == NULL) {
        return coerce_type(span, PR_REAL, error);
    }
    return coerce_unit(span, intern_string("s"), error);
}

static bool require_numbers(Expr *call, PrError *error)
{
    return coerce_number(&call->arguments[0], error) && coerce_number(&call->arguments[1], error);
}

static const PrUnit *known_unit(const Expr *expr)
{
    return pr_unit(pr_text_of(expr_column(expr, NULL).unit));
}

static bool is_bare_constant(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT && expr->column.unit == NULL;
}

static double constant_of(const Expr *expr)
{
    return value_number(expr->column.type, expr->constant);
}

/* Words such as "GPUs" and "nodes" may be added, but dollars and euros may not. */
static bool require_like_units(const Expr *call, PrError *error)
{
    const PrUnit *one = known_unit(call->arguments[0]);
    const PrUnit *other = known_unit(call->arguments[1]);
    bool are_plain = one != NULL && other != NULL && unit_meaning(one->name).family == UNIT_PLAIN &&
                     unit_meaning(other->name).family == UNIT_PLAIN;
    return !are_plain || pr_units_convert(one, other) ||
           error_set(error, "'%s' is in %s, which does not convert to %s",
                     expr_text(call->arguments[1]), other->name, one->name);
}

static bool makes_kelvin(const Expr *call)
{
    const Expr *offset = call->arguments[is_bare_constant(call->arguments[0]) ? 0 : 1];
    return text_equal(call->column.unit, "°C") && is_bare_constant(offset) &&
           floor(fabs(constant_of(offset))) == KELVIN_AT_FREEZING;
}

/* The 1 of `1 - busy` and `1 + growth` is the whole. Elsewhere a bare number up to 1 could as well
 * be a fraction as percentage points. */
static bool settle_bare_share(Expr *call, PrError *error)
{
    size_t bare = is_bare_constant(call->arguments[0]) ? 0 : 1;
    const Expr *number = call->arguments[bare];
    Expr **percent = &call->arguments[1 - bare];
    if (call->variant == REMAINDER || !is_bare_constant(number) ||
        !text_equal(expr_column(*percent, NULL).unit, "%")) {
        return true;
    }
    double value = constant_of(number);
    if (value == 1 && bare == 0) {
        return coerce_base_unit(percent, error);
    }
    return value == 0 || !(fabs(value) <= 1) ||
           error_set(error,
                     "'%s' is a percentage, so the %g beside it could mean %g%% or %g%%; "
                     "write the one that you mean",
                     expr_text(*percent), value, value, value * PERCENT);
}

static bool bind_alike(Expr *call, PrError *error)
{
    if (!require_numbers(call, error) || !settle_bare_share(call, error) ||
        !require_like_units(call, error) ||
        !coerce_together(call->arguments, 2, &call->column, error)) {
        return false;
    }
    if (call->column.type == PR_BOOL) {
        call->column.type = PR_INT;
    }
    if (call->variant != ADD && call->arguments[1]->kind != EXPR_CONSTANT) {
        call->column.better = PR_BETTER_NEITHER;
    }
    call->is_rescaled = makes_kelvin(call);
    if (call->arguments[0]->percents_taken == call->arguments[1]->percents_taken) {
        call->percents_taken = call->arguments[0]->percents_taken;
    }
    if (call->arguments[0]->factor_taken == call->arguments[1]->factor_taken) {
        call->factor_taken = call->arguments[0]->factor_taken;
    }
    return true;
}

static bool bind_sum(Expr *call, PrError *error)
{
    bool has_time =
        call->arguments[0]->column.type == PR_TIME || call->arguments[1]->column.type == PR_TIME;
    return has_time ? bind_time_sum(call, error) : bind_alike(call, error);
}

static UnitFamily family_of(const Expr *expr)
{
    return unit_meaning(expr_column(expr, NULL).unit).family;
}

/* Whether multiplying by `factor` may be a conversion by hand, rather than mere scaling. */
static bool may_convert(const char *unit, double factor)
{
    const double binary_step = 1.024;
    double size = fmax(fabs(factor), 1 / fabs(factor));
    UnitFamily family = unit_meaning(unit).family;
    if (size >= LEAST_UNIT_FACTOR || size == 1) {
        return size != 1;
    }
    if (family == UNIT_BYTES || family == UNIT_BYTE_RATE) {
        double steps = log(size) / log(binary_step);
        return fabs(steps - round(steps)) < 0.005 && steps < 4.5;
    }
    if (family == UNIT_ENERGY) {
        return fabs(size - 3.6) < 1e-9; /* kJ in a Wh */
    }
    return text_equal(unit, "°C") ? size != round(size) || size == 5
                                  : unit_currency_sign(unit) != NULL && size != round(size);
}

/* Describes `scaled` times a bare number. */
static void describe_scaled(Expr *call, const Expr *scaled, double factor)
{
    const char *unit = scaled->column.unit;
    call->column.better = factor > 0 ? scaled->column.better : PR_BETTER_NEITHER;
    call->is_rescaled = scaled->is_rescaled;
    call->may_be_retimed = scaled->may_be_retimed || rates_is_time_factor(factor);
    if (text_equal(unit, "ratio") && factor == PERCENT) {
        unit = intern_string("%");
    } else if (text_equal(unit, "%") && factor == 1.0 / PERCENT) {
        unit = intern_string("ratio");
    } else if (scaled->kind != EXPR_CONSTANT && unit != NULL) {
        call->is_rescaled |= may_convert(unit, factor);
    }
    call->column.unit = unit;
}

/* Computes in base units, for a result that has a unit of its own. */
static bool in_base_units(Expr *call, const char *unit, PrError *error)
{
    call->column.unit = intern_string(unit);
    return coerce_base_unit(&call->arguments[0], error) &&
           coerce_base_unit(&call->arguments[1], error);
}

/* Whether `factor` leaves the unit of what it multiplies alone: a count, or a fraction. */
static bool is_neutral(const Expr *factor)
{
    return !factor->is_rescaled &&
           (factor->column.unit == NULL ? !hint_is_rate(factor)
                                        : text_equal(factor->column.unit, "ratio"));
}

static bool describe_product(Expr *call, PrError *error)
{
    rates_prepare_product(call);
    for (size_t i = 0; i < 2; i++) {
        const Expr *one = call->arguments[i];
        const Expr *other = call->arguments[1 - i];
        if (is_bare_constant(other)) {
            describe_scaled(call, one, constant_of(other));
            return true;
        }
        if (family_of(one) == UNIT_POWER && family_of(other) == UNIT_DURATION) {
            return in_base_units(call, "J", error);
        }
        if (family_of(one) == UNIT_BYTE_RATE && family_of(other) == UNIT_DURATION) {
            return in_base_units(call, "B", error);
        }
        if (family_of(one) == UNIT_SHARE && family_of(other) == UNIT_SHARE) {
            call->column.unit = (is_neutral(one) ? other : one)->column.unit;
        } else if (is_neutral(other) && !is_neutral(one) && family_of(one) != UNIT_SHARE) {
            call->column.unit = expr_column(one, NULL).unit;
        }
    }
    return rates_describe_product(call, error);
}

/* A percentage multiplies and divides as a fraction, unless it is itself what is being scaled, by
 * a bare number or a fraction. */
static bool take_percent_as_fraction(Expr *call, size_t index, PrError *error)
{
    Expr **percent = &call->arguments[index];
    const Expr *other = call->arguments[1 - index];
    bool is_written = (*percent)->kind == EXPR_CONSTANT;
    bool is_scaled = is_bare_constant(other) || text_equal(other->column.unit, "ratio") ||
                     (other->kind == EXPR_CONSTANT && family_of(other) == UNIT_SHARE);
    if (family_of(*percent) != UNIT_SHARE || text_equal((*percent)->column.unit, "ratio") ||
        (is_scaled && !is_written)) {
        return true;
    }
    bool ok = coerce_base_unit(percent, error);
    (*percent)->percents_taken += !is_written;
    return ok;
}

/* `hours * busy / 100` means the same as `hours * busy`, if `busy` is in %. */
static void drop_needless_hundred(Expr *call)
{
    Expr **parts = call->arguments;
    int sign = call->variant == DIVIDE ? -1 : 1;
    call->percents_taken = parts[0]->percents_taken + sign * parts[1]->percents_taken;
    for (size_t i = 0; i < 2 && call->percents_taken != 0; i++) {
        bool shrinks = (call->percents_taken > 0) == (i == 0 || call->variant == MULTIPLY);
        if (is_bare_constant(parts[i]) &&
            constant_of(parts[i]) == (shrinks ? 1.0 / PERCENT : PERCENT)) {
            parts[i] = expr_constant(call->scope, PR_REAL, pr_real(1));
            call->percents_taken -= call->percents_taken > 0 ? 1 : -1;
        }
    }
}

static bool bind_product(Expr *call, PrError *error)
{
    Expr **factors = call->arguments;
    if (!require_numbers(call, error) || !take_percent_as_fraction(call, 0, error) ||
        !take_percent_as_fraction(call, 1, error)) {
        return false;
    }
    drop_needless_hundred(call);
    rates_drop_needless_factor(call, call->variant == DIVIDE);
    if (!describe_product(call, error)) {
        return false;
    }
    bool is_real = factors[0]->column.type == PR_REAL || factors[1]->column.type == PR_REAL;
    call->column.type = is_real ? PR_REAL : PR_INT;
    return coerce_type(&factors[0], call->column.type, error) &&
           coerce_type(&factors[1], call->column.type, error);
}

/* Like over like. Dividing by a written amount, as in `runtime / 1h`, counts how many it holds. */
static bool describe_ratio(Expr *call, PrError *error)
{
    Expr **parts = call->arguments;
    if (parts[1]->kind != EXPR_CONSTANT) {
        call->column.unit = intern_string("ratio");
    }
    return coerce_unit(&parts[1], parts[0]->column.unit, error);
}

static bool describe_quotient(Expr *call, PrError *error)
{
    Expr **parts = call->arguments;
    bool is_over_percent = family_of(parts[0]) != UNIT_SHARE && parts[1]->kind != EXPR_CONSTANT;
    if (is_over_percent && !take_percent_as_fraction(call, 1, error)) {
        return false;
    }
    drop_needless_hundred(call);
    rates_drop_needless_factor(call, call->variant == DIVIDE);
    const char *above = expr_column(parts[0], NULL).unit;
    UnitFamily above_family = family_of(parts[0]);
    UnitFamily below_family = family_of(parts[1]);
    if (is_bare_constant(parts[1])) {
        describe_scaled(call, parts[0], 1 / parts[1]->constant.real);
    } else if (above != NULL && (above == expr_column(parts[1], NULL).unit ||
                                 (above_family == below_family && above_family != UNIT_PLAIN))) {
        return describe_ratio(call, error);
    } else if (above_family == UNIT_BYTES && below_family == UNIT_DURATION) {
        return in_base_units(call, "B/s", error);
    } else if (above_family == UNIT_ENERGY && below_family == UNIT_DURATION) {
        return in_base_units(call, "W", error);
    } else if (above_family == UNIT_BYTES && below_family == UNIT_BYTE_RATE) {
        return in_base_units(call, "s", error);
    } else if (parts[1]->kind == EXPR_CONSTANT) {
        call->column.unit = below_family == UNIT_SHARE ? above : NULL;
        return coerce_base_unit(&parts[1], error);
    } else if (is_neutral(parts[1])) {
        call->column.unit = above;
    } else {
        return rates_describe_quotient(call, error);
    }
    return true;
}

static PrValue back_to_percent(Expr *call, const PrValue *parts)
{
    (void)call;
    return pr_real(PERCENT * real_result(DIVIDE, parts[0].real, parts[1].real));
}

/* Where the weight has no unit, only the spelling shows that it cancels. */
static bool divides_by_own_weight(const Expr *call)
{
    PrText weight = call->arguments[1]->source;
    if (!pr_text_starts(weight, "sum(")) {
        return false;
    }
    weight = pr_text_trim((PrText){weight.data + strlen("sum("), weight.size - strlen("sum()")});
    PrText above = call->arguments[0]->source;
    return memmem(above.data, above.size, weight.data, weight.size) != NULL;
}

/* A weighted mean, sum(busy * hours) / sum(hours), is in % as `busy` is. */
static bool bind_quotient(Expr *call, PrError *error)
{
    if (!describe_quotient(call, error)) {
        return false;
    }
    if (call->percents_taken == 1 &&
        (text_equal(call->column.unit, "ratio") || divides_by_own_weight(call))) {
        call->kernel = NULL;
        call->scalar = back_to_percent;
        call->column.unit = intern_string("%");
        call->percents_taken = 0;
    }
    return true;
}

static PrValue negative(Expr *call, const PrValue *arguments)
{
    return call->column.type == PR_REAL ? pr_real(0 - arguments[0].real)
                                        : pr_int(-arguments[0].integer);
}

static bool bind_negative(Expr *call, PrError *error)
{
    call->column.type = call->arguments[0]->column.type == PR_REAL ? PR_REAL : PR_INT;
    call->column.unit = expr_column(call->arguments[0], NULL).unit;
    return coerce_number(&call->arguments[0], error);
}

const Function ARITHMETIC_FUNCTIONS[] = {
    {"+", 2, 2, .kernel = compute, .bind = bind_sum, .variant = ADD},
    {"-", 2, 2, .kernel = compute, .bind = bind_sum, .variant = SUBTRACT},
    {"*", 2, 2, .kernel = compute, .bind = bind_product, .variant = MULTIPLY},
    {"/", 2, 2, "rr", PR_REAL, .kernel = compute, .bind = bind_quotient, .variant = DIVIDE},
    {"%", 2, 2, .kernel = compute, .bind = bind_alike, .variant = REMAINDER},
    {"negative", 1, 1, .scalar = negative, .bind = bind_negative},
    {0},
};
