/* Expressions as written, before their columns are known. */
#ifndef STAGES_EXPR_SYNTAX_H
#define STAGES_EXPR_SYNTAX_H

#include "stages/expr/reader.h"

typedef enum SyntaxKind { SYNTAX_COLUMN, SYNTAX_CONSTANT, SYNTAX_NULL, SYNTAX_CALL } SyntaxKind;

typedef struct Syntax {
    SyntaxKind kind;
    PrText source;
    const char *name; /* of the column or function, interned; an operator is a function too */
    struct Syntax **arguments;
    size_t count;
    size_t height;
    PrType type; /* these three describe a constant */
    PrValue value;
    const char *unit;
} Syntax;

/* Reads as much as makes an expression, into the reader's arena. NULL on failure. */
Syntax *syntax_parse(Reader *reader);
Syntax *syntax_column(PrArena *arena, const char *name);
/* A call that was not written, and goes by the source "name(argument)". */
Syntax *syntax_call(PrArena *arena, const char *name, Syntax *argument);

bool syntax_mentions(const Syntax *syntax, const char *column);

#endif
