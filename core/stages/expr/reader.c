#include "stages/expr/reader.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "number/scan.h"
#include "table/schema.h"
#include "text/text.h"

enum { FIRST_NON_ASCII = 0x80, LONGEST_QUOTED = 40 };

static bool is_word_part(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || pr_is_digit(c) || c == '_' ||
           c == '.' || (unsigned char)c >= FIRST_NON_ASCII;
}

static const char *word_end(const char *at)
{
    while (is_word_part(*at)) {
        at++;
    }
    return at;
}

static const char *number_end(const char *start)
{
    const char *at = word_end(start);
    if ((at[-1] == 'e' || at[-1] == 'E') && (at[0] == '-' || at[0] == '+') && pr_is_digit(at[1])) {
        at = word_end(at + 1);
    }
    if (at[0] == '%' && !pr_is_digit(at[1])) {
        return at + 1;
    }
    bool is_per_second =
        !pr_is_digit(at[-1]) && at[0] == '/' && at[1] == 's' && !is_word_part(at[2]);
    return is_per_second ? at + 2 : at;
}

/* NULL if the quote never closes. */
static const char *quote_end(const char *start)
{
    const char *at = strchr(start + 1, *start);
    while (at != NULL && at[1] == *start) {
        at = strchr(at + 2, *start);
    }
    return at != NULL ? at + 1 : NULL;
}

static const char *symbol_end(const char *start)
{
    static const char *const pairs[] = {"==", "!=", "<>", "<=", ">=", "!~", "=~", "&&", "||"};
    for (size_t i = 0; i < PR_COUNT(pairs); i++) {
        if (strncmp(start, pairs[i], 2) == 0) {
            return start + 2;
        }
    }
    return start + 1;
}

static Token token_between(TokenKind kind, const char *start, const char *end)
{
    return (Token){kind, {start, (size_t)(end - start)}};
}

static Token token_at(const char *at)
{
    while (pr_is_blank(*at)) {
        at++;
    }
    if (*at == '\0') {
        return token_between(TOKEN_END, at, at);
    }
    if (pr_is_digit(at[0]) || (at[0] == '.' && pr_is_digit(at[1]))) {
        return token_between(TOKEN_NUMBER, at, number_end(at));
    }
    if (is_word_part(*at)) {
        return token_between(TOKEN_WORD, at, word_end(at));
    }
    if (*at != '"' && *at != '\'' && *at != '`') {
        return token_between(TOKEN_SYMBOL, at, symbol_end(at));
    }
    const char *end = quote_end(at);
    if (end == NULL) {
        return token_between(TOKEN_OPEN_QUOTE, at, at + 1);
    }
    return token_between(*at == '`' ? TOKEN_QUOTED_NAME : TOKEN_TEXT, at, end);
}

/* Takes `size` bytes from the start of the next token. */
static PrText take(Reader *reader, size_t size)
{
    PrText taken = {reader->token.text.data, size};
    reader->consumed = taken.data + size;
    reader->token = token_at(reader->consumed);
    return taken;
}

Reader reader_start(const char *line, PrArena *arena, PrError *error)
{
    return (Reader){.token = token_at(line), .consumed = line, .arena = arena, .error = error};
}

void reader_advance(Reader *reader)
{
    take(reader, reader->token.text.size);
}

bool reader_sees(const Reader *reader, const char *text)
{
    return text_is_word(reader->token.text, text);
}

bool reader_accept(Reader *reader, const char *text)
{
    if (!reader_sees(reader, text)) {
        return false;
    }
    reader_advance(reader);
    return true;
}

bool reader_expect(Reader *reader, const char *text)
{
    return reader_accept(reader, text) || reader_expected(reader, intern_format("'%s'", text));
}

bool reader_expected(const Reader *reader, const char *wanted)
{
    PrText found = reader->token.text;
    if (reader->token.kind == TOKEN_OPEN_QUOTE) {
        return error_set(reader->error, "a %c is never closed", found.data[0]);
    }
    if (reader->token.kind == TOKEN_END) {
        return error_set(reader->error, "expected %s at the end of the line", wanted);
    }
    found.size = found.size < LONGEST_QUOTED ? found.size : LONGEST_QUOTED;
    const char *hint = reader_sees(reader, "#") ? "; a comment needs a line of its own" : "";
    return error_set(reader->error, "expected %s, found '%s'%s", wanted, intern(found), hint);
}

static bool sees_quoted(const Reader *reader)
{
    return reader->token.kind == TOKEN_TEXT || reader->token.kind == TOKEN_QUOTED_NAME;
}

static bool sees_name(const Reader *reader)
{
    return reader->token.kind == TOKEN_WORD || sees_quoted(reader);
}

const char *reader_content(const Reader *reader)
{
    PrText text = reader->token.text;
    if (!sees_quoted(reader)) {
        return intern(text);
    }
    PrBuffer content = {0};
    for (size_t i = 1; i + 1 < text.size; i += text.data[i] == text.data[0] ? 2 : 1) {
        buffer_add_char(&content, text.data[i]);
    }
    return buffer_intern(&content);
}

bool reader_name(Reader *reader, const char **name)
{
    if (!sees_name(reader)) {
        return reader_expected(reader, "a column's name");
    }
    *name = reader_content(reader);
    reader_advance(reader);
    return true;
}

bool reader_names(Reader *reader, Names *names)
{
    do {
        const char *name = NULL;
        if (!reader_name(reader, &name)) {
            return false;
        }
        if (names_have(*names, name)) {
            return error_set(reader->error, "'%s' is named twice", name);
        }
        if (names->count == SCHEMA_MAX_COLUMNS) {
            return error_set(reader->error, "a list is limited to %d names", SCHEMA_MAX_COLUMNS);
        }
        names_add(names, reader->arena, name);
    } while (reader_accept(reader, ","));
    return true;
}

const char *reader_label(Reader *reader)
{
    Reader ahead = *reader;
    reader_advance(&ahead);
    if (!sees_name(reader) || !reader_accept(&ahead, ":")) {
        return NULL;
    }
    const char *label = reader_content(reader);
    *reader = ahead;
    return label;
}

bool reader_phrase(Reader *reader, const char *wanted, const char **phrase)
{
    if (sees_quoted(reader)) {
        return reader_name(reader, phrase);
    }
    size_t size = strcspn(reader->token.text.data, ", \t\r\n");
    if (size == 0 || reader->token.kind == TOKEN_OPEN_QUOTE) {
        return reader_expected(reader, wanted);
    }
    *phrase = intern(take(reader, size));
    return true;
}

bool reader_count(Reader *reader, int64_t least, size_t *count)
{
    int64_t number = 0;
    if (!scan_integer(reader->token.text, &number) || number < least) {
        return reader_expected(reader, intern_format("a whole number from %d up", (int)least));
    }
    *count = (size_t)number;
    reader_advance(reader);
    return true;
}

PrText reader_rest(Reader *reader)
{
    return take(reader, strlen(reader->token.text.data));
}

bool names_have(Names names, const char *name)
{
    for (size_t i = 0; i < names.count; i++) {
        if (names.items[i] == name) {
            return true;
        }
    }
    return false;
}

void names_add(Names *names, PrArena *arena, const char *name)
{
    names->items = arena_append(arena, names->items, names->count, sizeof *names->items);
    names->items[names->count++] = name;
}
