#include "stages/expr/rates.h"

#include "base/error.h"
#include "base/intern.h"
#include "stages/expr/coerce.h"
#include "stages/expr/unit_hints.h"
#include "table/unit.h"
#include "table/value.h"
#include "text/text.h"

static const char *unit_of(const Expr *expr)
{
    return expr_column(expr, NULL).unit;
}

static bool are_kin(const char *one, const char *other)
{
    UnitFamily family = unit_meaning(one).family;
    return family != UNIT_PLAIN && family == unit_meaning(other).family;
}

/* Converts an argument, and notes by what factor that changes the call's result. */
static bool convert(Expr *call, size_t index, const char *unit, bool is_divisor, PrError *error)
{
    double factor = unit_factor(unit_of(call->arguments[index]), unit);
    if (factor != 1) {
        call->factor_taken = is_divisor ? 1 / factor : factor;
    }
    return coerce_unit(&call->arguments[index], unit, error);
}

static bool describe_amount(Expr *call, size_t index, UnitRate rate, PrError *error)
{
    const char *unit = unit_of(call->arguments[index]);
    if (unit != NULL && !isnan(unit_factor(unit, rate.per))) {
        call->column.unit = rate.amount;
        return convert(call, index, rate.per, false, error);
    }
    return unit_meaning(unit).family != UNIT_DURATION ||
           !text_list_has("mo, month, yr, year, wk, week", rate.per) ||
           error_set(error,
                     "'%s' is a rate per %s, which does not convert to %s; "
                     "give it per h or per d",
                     expr_text(call->arguments[1 - index]), rate.per, unit);
}

bool rates_is_time_factor(double factor)
{
    enum { HOURS_A_DAY = 24, MINUTES_AN_HOUR = 60, LEAST_PREFIX = 1000 };
    double size = round(fmax(fabs(factor), 1 / fabs(factor)));
    return size >= LEAST_PREFIX || fmod(size, HOURS_A_DAY) == 0 || fmod(size, MINUTES_AN_HOUR) == 0;
}

/* The 8 of `price * 8 * minutes` cannot have made a price per hour into one per minute. So the
 * times still cancel, though the result's unit stays in doubt. */
static void trust_scaled_times(Expr *call, Expr *rate, Expr *span)
{
    if (unit_meaning(span->column.unit).family == UNIT_DURATION &&
        are_kin(unit_rate(rate->column.unit).per, span->column.unit) && !rate->may_be_retimed &&
        !span->may_be_retimed) {
        call->is_rescaled = rate->is_rescaled || span->is_rescaled;
        rate->is_rescaled = span->is_rescaled = false;
    }
}

/* "ms/step" without its steps is "ms", and "$/GPU-h" without its GPUs "$/h". */
static const char *without_counted(const char *unit, const Expr *factor)
{
    UnitRate rate = unit_rate(unit);
    UnitRate inner = unit_rate(rate.amount);
    if (rate.per == NULL || rate.amount == NULL) {
        return unit;
    }
    if (inner.amount != NULL && unit_meaning(rate.per).family == UNIT_DURATION &&
        hint_counts(factor, inner.per)) {
        return intern_format("%s/%s", inner.amount, pr_unit(pr_text_of(rate.per))->name);
    }
    return unit_of(factor) == NULL && hint_counts(factor, rate.per) ? rate.amount : unit;
}

void rates_prepare_product(Expr *call)
{
    for (size_t i = 0; i < 2; i++) {
        Expr *rate = call->arguments[i];
        if (rate->kind == EXPR_COLUMN) {
            rate->column.unit = hint_price_unit(rate);
        }
        rate->column.unit = without_counted(rate->column.unit, call->arguments[1 - i]);
    }
}

bool rates_describe_product(Expr *call, PrError *error)
{
    for (size_t i = 0; i < 2; i++) {
        trust_scaled_times(call, call->arguments[1 - i], call->arguments[i]);
        UnitRate rate = unit_rate(unit_of(call->arguments[1 - i]));
        if (rate.per != NULL && !describe_amount(call, i, rate, error)) {
            return false;
        }
    }
    return true;
}

bool rates_describe_quotient(Expr *call, PrError *error)
{
    const char *above = unit_of(call->arguments[0]);
    const char *below = unit_of(call->arguments[1]);
    UnitRate upper = unit_rate(above);
    UnitRate lower = unit_rate(below);
    if (are_kin(upper.per, lower.per)) {
        bool is_alike = !isnan(unit_factor(below, above));
        if (is_alike || (upper.amount != NULL && lower.amount != NULL)) {
            call->column.unit = is_alike ? intern_string("ratio")
                                         : intern_format("%s/%s", upper.amount, lower.amount);
        }
        const char *wanted = intern_format("%s/%s", lower.amount ? lower.amount : "", upper.per);
        return convert(call, 1, is_alike ? above : wanted, true, error);
    }
    if (above != NULL && lower.per != NULL && !isnan(unit_factor(above, lower.amount))) {
        call->column.unit = lower.per;
        return convert(call, 0, lower.amount, false, error);
    }
    if (above != NULL && upper.per == NULL && unit_meaning(above).family == UNIT_PLAIN &&
        unit_meaning(below).family == UNIT_DURATION) {
        call->column.unit = intern_format("%s/%s", above, below);
    }
    return true;
}

static bool is_near(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fabs(b);
}

/* As 1000 and 60 are on the way from milliseconds to hours. */
static bool is_step_of(double factor, double whole)
{
    double rest = factor < 1 ? factor / whole : whole / factor;
    return rates_is_time_factor(factor) && rest > 1 && is_near(rest, round(rest)) &&
           rates_is_time_factor(rest);
}

void rates_drop_needless_factor(Expr *call, bool is_quotient)
{
    Expr **parts = call->arguments;
    for (size_t i = 0; i < 2; i++) {
        double taken = parts[1 - i]->factor_taken;
        if (taken == 0) {
            continue;
        }
        call->factor_taken = is_quotient && i == 0 ? 1 / taken : taken;
        if (parts[i]->kind != EXPR_CONSTANT || parts[i]->column.unit != NULL) {
            continue;
        }
        double number = value_number(parts[i]->column.type, parts[i]->constant);
        double factor = is_quotient && i == 1 ? 1 / number : number;
        double rest = call->factor_taken / factor;
        if (is_near(rest, 1) || is_step_of(factor, call->factor_taken)) {
            call->factor_taken = is_near(rest, 1) ? 0 : rest;
            parts[i] = expr_constant(call->scope, PR_REAL, pr_real(1));
            return;
        }
    }
}
