/* Lists of `name: EXPRESSION`, and the columns they make. */
#ifndef STAGES_TERMS_H
#define STAGES_TERMS_H

#include "stages/expr/expr.h"

typedef struct Term {
    const char *name; /* interned; made up if none was written */
    bool is_named;
    Syntax *syntax;
} Term;

typedef struct Terms {
    Term *items;
    size_t count;
} Terms;

/* A checked expression without aggregates. NULL on failure. */
Syntax *term_parse_expression(Reader *reader);
/* Leaves the expression unchecked. */
bool term_parse(Reader *reader, Term *term);
bool term_parse_plain(Reader *reader, Term *term);
/* One or more between commas, with different names. */
bool terms_parse(Reader *reader, Terms *terms);
bool terms_parse_plain(Reader *reader, Terms *terms);
/* Fails if it is unsound or holds an aggregate. */
bool term_check_plain(const Syntax *syntax, PrError *error);

void terms_add(Terms *terms, PrArena *arena, Term term);
void terms_add_column(Terms *terms, PrArena *arena, const char *name);
bool terms_have(Terms terms, const char *name);

/* The column for `expr` under this name. A new name does not keep the old label. */
PrColumn term_column(const Expr *expr, const char *name);

#endif
