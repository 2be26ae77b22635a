#include "warehouse/query/tokens.h"

#include <ctype.h>
#include <strings.h>

static size_t word_end(PrText text, size_t at)
{
    while (at < text.size && (isalnum((unsigned char)text.data[at]) || text.data[at] == '_' ||
                              !isascii(text.data[at]))) {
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

static PrText skip_comments(PrText text)
{
    while (text.size > 0) {
        if (pr_is_blank(text.data[0])) {
            text = pr_text_after(text, 1);
        } else if (pr_text_starts(text, "--")) {
            text = pr_text_after(text, mark_end(text, 2, pr_text_of("\n")));
        } else if (pr_text_starts(text, "/*")) {
            text = pr_text_after(text, mark_end(text, 2, pr_text_of("*/")));
        } else {
            break;
        }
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
