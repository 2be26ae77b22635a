/* The functions and operators of the language. Each family's file has a table of them. */
#ifndef STAGES_EXPR_FUNCTION_H
#define STAGES_EXPR_FUNCTION_H

#include "stages/expr/expr.h"

enum { FUNCTION_ANY_COUNT = 1000000 };

typedef struct Function {
    const char *name; /* NULL ends a table */
    size_t least;     /* arguments */
    size_t most;
    /* A letter per argument: real, integer, condition, text, moment, or . for any. NULL leaves
     * them to `bind`. */
    const char *takes;
    PrType gives;
    /* One of these computes it. A scalar is not called if an argument is null. */
    Kernel kernel;
    Scalar scalar;
    /* May be NULL. Runs once the fields above are applied, and may change any part of the call. */
    bool (*bind)(Expr *call, PrError *error);
    int variant;
} Function;

extern const Function ARITHMETIC_FUNCTIONS[];
extern const Function LOGIC_FUNCTIONS[];
extern const Function NUMBER_FUNCTIONS[];
extern const Function TEXT_FUNCTIONS[];
extern const Function TIME_FUNCTIONS[];
extern const Function CONVERSION_FUNCTIONS[];

bool function_exists(const char *name);
bool function_check(const Syntax *call, PrError *error);
/* Fails with "'name' takes 2 arguments, not 3" unless the count is in range. */
bool function_check_count(const Syntax *call, size_t least, size_t most, PrError *error);
bool function_bind(const char *name, Expr *call, PrError *error);

#endif
