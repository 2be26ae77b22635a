#include "stages/expr/coerce.h"

#include "base/error.h"
#include "base/intern.h"
#include "table/unit.h"
#include "table/value.h"
#include "time/scan.h"

/* Dividing by 1000 is exact where multiplying by 0.001 is not. */
typedef struct Scale {
    double times;
    double over;
} Scale;

static const char *const BASE_UNITS[] = {
    [UNIT_SHARE] = "ratio", [UNIT_DURATION] = "s", [UNIT_BYTES] = "B",     [UNIT_BYTE_RATE] = "B/s",
    [UNIT_POWER] = "W",     [UNIT_ENERGY] = "J",   [UNIT_FREQUENCY] = "Hz"};

static const char *const TYPE_PHRASES[] = {[PR_REAL] = "a number",
                                           [PR_INT] = "a whole number",
                                           [PR_TIME] = "a time",
                                           [PR_BOOL] = "a condition",
                                           [PR_TEXT] = "text"};

static void integers_to_reals(Expr *call, const PrValue *const *arguments, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        call->values[row].real = value_number(PR_INT, arguments[0][row]);
    }
}

static void copy_values(Expr *call, const PrValue *const *arguments, size_t rows)
{
    memcpy(call->values, arguments[0], rows * sizeof *call->values);
}

static void scale_values(Expr *call, const PrValue *const *arguments, size_t rows)
{
    Scale scale = *(const Scale *)call->state;
    for (size_t row = 0; row < rows; row++) {
        call->values[row].real = arguments[0][row].real * scale.times / scale.over;
    }
}

static void replace_constant(Expr **expr, PrType type, PrValue value)
{
    PrText source = (*expr)->source;
    *expr = expr_constant((*expr)->scope, type, value);
    (*expr)->source = source;
}

static bool text_to_time(Expr **expr, PrError *error)
{
    PrTime time = 0;
    if (!scan_time(pr_text_of((*expr)->constant.text), (*expr)->scope->zone, &time)) {
        return error_set(error, "%s is not a time; write one like \"2026-03-02 14:00\"",
                         expr_text(*expr));
    }
    replace_constant(expr, PR_TIME, pr_int(time));
    return true;
}

static bool wrong_type(const Expr *expr, PrType wanted, PrError *error)
{
    static const char *const cures[] = {[PR_REAL] = "number() converts it",
                                        [PR_INT] = "integer() converts it",
                                        [PR_TIME] = "time() converts it",
                                        [PR_BOOL] = "compare it with something",
                                        [PR_TEXT] = "text() converts it"};
    bool needs_quotes = wanted == PR_TEXT && expr->kind == EXPR_CONSTANT;
    return error_set(error, "'%s' is %s, where %s is needed; %s", expr_text(expr),
                     TYPE_PHRASES[expr->column.type], TYPE_PHRASES[wanted],
                     needs_quotes ? "put it in quotes" : cures[wanted]);
}

bool coerce_type(Expr **expr, PrType type, PrError *error)
{
    PrType own = (*expr)->column.type;
    if ((*expr)->is_untyped) {
        replace_constant(expr, type, pr_null(type));
    } else if (type == PR_REAL && (own == PR_INT || own == PR_BOOL)) {
        *expr = expr_apply(*expr, type, integers_to_reals, NULL);
    } else if (type == PR_INT && own == PR_BOOL) {
        *expr = expr_apply(*expr, type, copy_values, NULL);
    } else if (type == PR_TIME && own == PR_TEXT && (*expr)->kind == EXPR_CONSTANT) {
        return text_to_time(expr, error);
    } else if (type != own) {
        return wrong_type(*expr, type, error);
    }
    return true;
}

bool coerce_number(Expr **expr, PrError *error)
{
    return type_is_number((*expr)->column.type) || wrong_type(*expr, PR_REAL, error);
}

/* Removes the rounding error from a ratio of two units that is really a whole number. */
static double snapped(double ratio)
{
    const double tolerance = 1e-14;
    return fabs(ratio - round(ratio)) < tolerance * ratio ? round(ratio) : ratio;
}

bool coerce_unit(Expr **expr, const char *unit, PrError *error)
{
    const char *own = (*expr)->column.unit;
    if (!coerce_type(expr, PR_REAL, error)) {
        return false;
    }
    if (own == unit) {
        return true;
    }
    if (own == NULL || (*expr)->is_rescaled) {
        return error_set(error,
                         "the unit of '%s' is not known, so it cannot be taken as %s; "
                         "a describe line can give a column one",
                         expr_text(*expr), unit);
    }
    double factor = unit_factor(own, unit);
    if (isnan(factor)) {
        return error_set(error, "'%s' is in %s, which does not convert to %s", expr_text(*expr),
                         own, unit);
    }
    Scale *scale = arena_allocate(&(*expr)->scope->arena, 1, sizeof *scale);
    scale->times = fmax(snapped(factor), 1);
    scale->over = fmax(snapped(unit_factor(unit, own)), 1);
    *expr = expr_apply(*expr, PR_REAL, scale_values, scale);
    (*expr)->column.unit = unit;
    return true;
}

bool coerce_base_unit(Expr **expr, PrError *error)
{
    UnitFamily family = unit_meaning((*expr)->column.unit).family;
    if ((size_t)family >= PR_COUNT(BASE_UNITS) || family == UNIT_PLAIN) {
        return coerce_type(expr, PR_REAL, error);
    }
    return coerce_unit(expr, intern_string(BASE_UNITS[family]), error);
}

/* Columns have more say than constants, so that a message blames the constant. */
static const Expr *leader(Expr *const *exprs, size_t count, bool must_have_unit)
{
    const Expr *first = NULL;
    for (size_t i = 0; i < count; i++) {
        const Expr *expr = exprs[i];
        if (expr->is_untyped || (must_have_unit && expr->column.unit == NULL)) {
            continue;
        }
        if (expr->kind != EXPR_CONSTANT) {
            return expr;
        }
        first = first != NULL ? first : expr;
    }
    return first;
}

static bool agree_on_unit(Expr **exprs, size_t count, const char **common, PrError *error)
{
    const Expr *with_unit = leader(exprs, count, true);
    if (with_unit == NULL) {
        return true;
    }
    bool meets_bare_column =
        with_unit->kind == EXPR_CONSTANT && leader(exprs, count, false)->kind != EXPR_CONSTANT;
    const char *unit = with_unit->column.unit;
    bool is_known = !meets_bare_column;
    for (size_t i = 0; i < count; i++) {
        const char *own = exprs[i]->column.unit;
        bool ok = true;
        if (meets_bare_column && own != NULL) {
            ok = coerce_base_unit(&exprs[i], error);
        } else if (own == NULL || own == unit) {
            continue;
        } else if (unit_meaning(own).family == UNIT_PLAIN &&
                   unit_meaning(unit).family == UNIT_PLAIN &&
                   (isnan(unit_factor(own, unit)) || with_unit->is_rescaled ||
                    exprs[i]->is_rescaled)) {
            is_known = false;
        } else if (with_unit->is_rescaled) {
            ok = error_set(error, "the unit of '%s' is not clear; leave converting to convert()",
                           expr_text(with_unit));
        } else {
            ok = coerce_unit(&exprs[i], unit, error);
        }
        if (!ok) {
            return false;
        }
    }
    *common = is_known && !with_unit->is_rescaled ? unit : NULL;
    return true;
}

static PrType widest_number(Expr *const *exprs, size_t count)
{
    PrType widest = PR_BOOL;
    for (size_t i = 0; i < count; i++) {
        PrType type = exprs[i]->column.type;
        if (!exprs[i]->is_untyped && type != PR_BOOL && widest != PR_REAL) {
            widest = type == PR_INT ? PR_INT : PR_REAL;
        }
    }
    return widest;
}

static PrBetter common_better(Expr *const *exprs, size_t count, PrBetter better)
{
    for (size_t i = 0; i < count; i++) {
        if (exprs[i]->kind != EXPR_CONSTANT && exprs[i]->column.better != better) {
            return PR_BETTER_NEITHER;
        }
    }
    return better;
}

bool coerce_together(Expr **exprs, size_t count, PrColumn *common, PrError *error)
{
    const Expr *first = leader(exprs, count, false);
    *common = (PrColumn){.type = PR_REAL};
    if (first != NULL) {
        common->type = first->column.type;
        common->better = common_better(exprs, count, first->column.better);
    }
    if (first != NULL && type_is_number(common->type)) {
        if (!agree_on_unit(exprs, count, &common->unit, error)) {
            return false;
        }
        common->type = widest_number(exprs, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (!coerce_type(&exprs[i], common->type, error)) {
            return false;
        }
    }
    return true;
}

bool coerce_amount(Scope *scope, const Syntax *syntax, const char *unit, double *amount,
                   PrError *error)
{
    bool is_positive = syntax->kind == SYNTAX_CONSTANT && type_is_number(syntax->type) &&
                       value_number(syntax->type, syntax->value) > 0 &&
                       isfinite(value_number(syntax->type, syntax->value));
    if (!is_positive) {
        return error_set(error, "expected an amount above zero, found '%s'",
                         intern(syntax->source));
    }
    Expr *expr = expr_bind(scope, syntax, &(Schema){0}, error);
    bool ok = unit != NULL && syntax->unit != NULL ? coerce_unit(&expr, intern_string(unit), error)
                                                   : coerce_base_unit(&expr, error);
    *amount = expr->constant.real;
    return ok;
}
