#include "lib/warehouse/query/tokens.h"

#include <ctype.h>
#include <strings.h>

/* The length of the blank that starts `text`, or 0. DuckDB takes Unicode's for blanks too. */
static size_t blank_length(PrText text)
{
    static const char *const WIDE[] = {"\u00a0", "\u202f", "\u205f", "\u2060", "\u3000", "\ufeff"};
    for (size_t i = 0; i < PR_COUNT(WIDE) && !isascii(text.data[0]); i++) {
        if (pr_text_starts(text, WIDE[i])) {
            return strlen(WIDE[i]);
        }
    }
    size_t length = strlen("\u2000");
    if (text.size >= length && memcmp(text.data, "\u2000", length) >= 0 &&
        memcmp(text.data, "\u200f", length) <= 0) {
        return length;
    }
    return isspace((unsigned char)text.data[0]) != 0;
}

static bool is_in_word(PrText text)
{
    char c = text.data[0];
    return isalnum((unsigned char)c) || c == '_' || (!isascii(c) && blank_length(text) == 0);
}

static size_t word_end(PrText text, size_t at)
{
    while (at < text.size && is_in_word(pr_text_after(text, at))) {
        at++;
    }
    return at;
}

/* Where the first `mark` from `at` on ends; without one, where the text does. */
static size_t mark_end(PrText text, size_t at, PrText mark)
{
    const char *found = memmem(text.data + at, text.size - at, mark.data, mark.size);
    return found != NULL ? (size_t)(found - text.data) + mark.size : text.size;
}

static size_t quoted_end(PrText text, size_t opening, bool has_escapes)
{
    char quote = text.data[opening];
    for (size_t at = opening + 1; at < text.size; at++) {
        bool is_doubled =
            text.data[at] == quote && at + 1 < text.size && text.data[at + 1] == quote;
        if (is_doubled || (has_escapes && text.data[at] == '\\')) {
            at++;
        } else if (text.data[at] == quote) {
            return at + 1;
        }
    }
    return text.size;
}

/* The length of the comment that starts `text`, or 0. DuckDB nests block comments and Trino does
 * not, so one with another inside is left to come out as signs. */
static size_t comment_length(PrText text)
{
    size_t length = 0;
    if (pr_text_starts(text, "--")) {
        while (length < text.size && text.data[length] != '\n' && text.data[length] != '\r') {
            length++;
        }
    } else if (pr_text_starts(text, "/*")) {
        length = mark_end(text, 2, pr_text_of("*/"));
        length = memmem(text.data + 2, length - 2, "/*", 2) == NULL ? length : 0;
    }
    return length;
}

static PrText skip_comments(PrText text)
{
    for (size_t length = 1; text.size > 0 && length > 0;) {
        length = blank_length(text) + comment_length(text);
        text = pr_text_after(text, length);
    }
    return text;
}

static Token first_token(PrText text)
{
    char first = text.data[0];
    if (first == '\'' || first == '"') {
        return (Token){first == '"' ? TOKEN_NAME : TOKEN_STRING,
                       {text.data, quoted_end(text, 0, false)}};
    }
    if (pr_text_starts(text, "E'") || pr_text_starts(text, "e'")) {
        return (Token){TOKEN_STRING, {text.data, quoted_end(text, 1, true)}};
    }
    size_t end = word_end(text, first == '$');
    if (first != '$') {
        return end > 0 ? (Token){TOKEN_WORD, {text.data, end}}
                       : (Token){TOKEN_SIGN, {text.data, 1}};
    }
    if (end < text.size && text.data[end] == '$') {
        PrText tag = {text.data, end + 1};
        return (Token){TOKEN_STRING, {text.data, mark_end(text, tag.size, tag)}};
    }
    return (Token){end > 1 ? TOKEN_PARAMETER : TOKEN_SIGN, {text.data, end}};
}

bool token_next(PrText *rest, Token *token)
{
    *rest = skip_comments(*rest);
    if (rest->size == 0) {
        return false;
    }
    *token = first_token(*rest);
    *rest = pr_text_after(*rest, token->text.size);
    return true;
}

bool token_is(Token token, const char *word)
{
    PrText text = token.text;
    if (token.kind == TOKEN_NAME && text.size >= 2) {
        text = (PrText){text.data + 1, text.size - 2};
    }
    return text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}
