/* Steps for the scanners of numbers and times. Each removes what it matched from the front of
 * *rest, and leaves *rest alone if nothing matched. */
#ifndef TEXT_TAKE_H
#define TEXT_TAKE_H

#include "text/text.h"

#include <strings.h>

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* Whether a comma-separated list has `word`, in any case. */
static inline bool is_listed(PrText word, const char *list)
{
    for (PrText rest = pr_text_of(list); rest.size > 0;) {
        PrText item = pr_text_trim(pr_text_cut(&rest, ','));
        if (item.size == word.size && strncasecmp(item.data, word.data, word.size) == 0) {
            return true;
        }
    }
    return false;
}

/* The first character, or '\0'. */
static inline char peek(PrText text)
{
    return text.size > 0 ? text.data[0] : '\0';
}

static inline size_t count_digits(PrText text)
{
    size_t count = 0;
    while (count < text.size && pr_is_digit(text.data[count])) {
        count++;
    }
    return count;
}

static inline PrText take_bytes(PrText *rest, size_t count)
{
    PrText taken = {rest->data, count};
    if (count > 0) {
        *rest = pr_text_after(*rest, count);
    }
    return taken;
}

static inline bool take_char(PrText *rest, char c)
{
    return take_bytes(rest, rest->size > 0 && rest->data[0] == c ? 1 : 0).size > 0;
}

static inline bool take_text(PrText *rest, const char *text)
{
    return take_bytes(rest, pr_text_starts(*rest, text) ? strlen(text) : 0).size > 0;
}

/* Any one of `choices`: that character, or '\0'. */
static inline char take_one_of(PrText *rest, const char *choices)
{
    char c = peek(*rest);
    while (*choices != '\0' && *choices != c) {
        choices++;
    }
    return *choices != '\0' && take_char(rest, c) ? c : '\0';
}

/* A space, or one of the no-break spaces that spreadsheets and browsers write. */
static inline bool take_space(PrText *rest)
{
    return take_char(rest, ' ') || take_text(rest, "\u00a0") || take_text(rest, "\u202f");
}

static inline bool take_blanks(PrText *rest)
{
    size_t size = rest->size;
    while (take_space(rest) || take_char(rest, '\t')) {
    }
    return rest->size < size;
}

static inline PrText take_letters(PrText *rest)
{
    size_t count = 0;
    while (count < rest->size && is_letter(rest->data[count])) {
        count++;
    }
    return take_bytes(rest, count);
}

/* From `fewest` to `most` digits, which is at most 9. */
static inline bool take_number(PrText *rest, size_t fewest, size_t most, int *number)
{
    size_t count = 0;
    int value = 0;
    while (count < most && count < rest->size && pr_is_digit(rest->data[count])) {
        value = value * 10 + (rest->data[count++] - '0');
    }
    if (count < fewest) {
        return false;
    }
    take_bytes(rest, count);
    *number = value;
    return true;
}

#endif
