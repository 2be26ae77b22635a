/* Bringing expressions to the type and unit that are needed. Each call replaces the expression it
 * is pointed at by one that converts. */
#ifndef STAGES_EXPR_COERCE_H
#define STAGES_EXPR_COERCE_H

#include "stages/expr/expr.h"

/* Any number becomes real, a flag an integer, and constant text a time. */
bool coerce_type(Expr **expr, PrType type, PrError *error);
/* Fails unless it is a number, of whichever type. */
bool coerce_number(Expr **expr, PrError *error);
/* To a unit of the same family as its own. The result is real. */
bool coerce_unit(Expr **expr, const char *unit, PrError *error);
/* To its family's base unit, if it has a family. The result is real. */
bool coerce_base_unit(Expr **expr, PrError *error);

/* Gives them all one type and unit, which `common` describes along with their better direction. */
bool coerce_together(Expr **exprs, size_t count, PrColumn *common, PrError *error);

/* The value of a positive constant such as `5min` or `100`, in `unit` (which may be NULL). */
bool coerce_amount(Scope *scope, const Syntax *syntax, const char *unit, double *amount,
                   PrError *error);

#endif
