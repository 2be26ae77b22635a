/* Just enough of SQL's grammar to find names and parameters outside strings and comments. */
#ifndef LIB_WAREHOUSE_QUERY_TOKENS_H
#define LIB_WAREHOUSE_QUERY_TOKENS_H

#include <perfreport/kit.h>

typedef enum TokenKind {
    TOKEN_WORD,      /* a keyword, a bare name or a number */
    TOKEN_NAME,      /* "quoted" */
    TOKEN_STRING,    /* 'quoted', E'quoted' or $tag$quoted$tag$ */
    TOKEN_PARAMETER, /* $name */
    TOKEN_SIGN       /* any other single character */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    PrText text; /* as written, with its quotes or dollar sign */
} Token;

/* Moves *rest past blanks, comments and one token. False at the end. */
bool token_next(PrText *rest, Token *token);
/* Whether it is this word, quoted name or sign, in any case. */
bool token_is(Token token, const char *word);

#endif
