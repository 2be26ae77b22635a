/* What the names in an expression say about numbers that have no unit. */
#ifndef STAGES_EXPR_UNIT_HINTS_H
#define STAGES_EXPR_UNIT_HINTS_H

#include "stages/expr/expr.h"

/* Whether it involves a price or a speed, and so is neither a count nor a fraction. */
bool hint_is_rate(const Expr *expr);
/* Whether it involves a column that counts `things`, as `gpus` and `gpu_hours` count "GPU". */
bool hint_counts(const Expr *expr, const char *things);
/* The unit of a column, which for `price_per_hour` is per hour even if nothing else says so. */
const char *hint_price_unit(const Expr *column);
/* The unit of the result called `name`. `cost: hours * 2.5` is not in hours. */
const char *hint_result_unit(const char *name, PrText formula, const char *unit);

#endif
