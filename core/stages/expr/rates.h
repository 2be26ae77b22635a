/* Products and quotients whose units cancel through a rate such as USD/h or tokens/s. */
#ifndef STAGES_EXPR_RATES_H
#define STAGES_EXPR_RATES_H

#include "stages/expr/expr.h"

/* Takes what the factors' names say: a price is per hour, or `gpus` cancels the GPU of $/GPU-h. */
void rates_prepare_product(Expr *call);

/* Where the arguments' units cancel, these convert an argument and give the call its unit. */
bool rates_describe_product(Expr *call, PrError *error);
bool rates_describe_quotient(Expr *call, PrError *error);

/* Whether multiplying by it may change one unit of time into another. */
bool rates_is_time_factor(double factor);

/* `price * minutes / 60` means the same as `price * minutes`, if the price is per hour. */
void rates_drop_needless_factor(Expr *call, bool is_quotient);

#endif
