/* Reading a stage line token by token. Calls that fail fill the reader's error. */
#ifndef STAGES_EXPR_READER_H
#define STAGES_EXPR_READER_H

#include "base/memory.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_QUOTED_NAME,
    TOKEN_TEXT,
    TOKEN_NUMBER, /* with its unit, if it has one */
    TOKEN_SYMBOL,
    TOKEN_OPEN_QUOTE /* one that never closes */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    PrText text; /* as written */
} Token;

typedef struct Reader {
    Token token;          /* the next one */
    const char *consumed; /* where the one before it ended */
    size_t depth;
    size_t terms;
    PrArena *arena;
    PrError *error;
} Reader;

/* Interned names. */
typedef struct Names {
    const char **items;
    size_t count;
} Names;

Reader reader_start(const char *line, PrArena *arena, PrError *error);
void reader_advance(Reader *reader);

/* Whether the next token is this symbol, or this word in any case. */
bool reader_sees(const Reader *reader, const char *text);
/* Takes it if so. */
bool reader_accept(Reader *reader, const char *text);
bool reader_expect(Reader *reader, const char *text);
/* Fails with "expected WANTED, found ...". */
bool reader_expected(const Reader *reader, const char *wanted);

/* The next token without its quotes. Interned. */
const char *reader_content(const Reader *reader);
/* A word, or anything in quotes or backticks. */
bool reader_name(Reader *reader, const char **name);
/* One or more, between commas. */
bool reader_names(Reader *reader, Names *names);
/* Takes "name:" if that comes next; else NULL. */
const char *reader_label(Reader *reader);
/* Anything in quotes, or up to the next blank or comma, such as a unit or a table's name. */
bool reader_phrase(Reader *reader, const char *wanted, const char **phrase);
/* A whole number, `least` or more. */
bool reader_count(Reader *reader, int64_t least, size_t *count);
/* Takes the rest of the line, as written. */
PrText reader_rest(Reader *reader);

bool names_have(Names names, const char *name);
void names_add(Names *names, PrArena *arena, const char *name);

#endif
