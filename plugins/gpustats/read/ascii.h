/* Small tests of ASCII text, the same in every locale. */
#ifndef GPUSTATS_READ_ASCII_H
#define GPUSTATS_READ_ASCII_H

#include <perfreport/kit.h>

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_alphanumeric(char c)
{
    return pr_is_digit(c) || is_letter(c);
}

/* The first character, or '\0'. */
static inline char first_of(PrText text)
{
    return text.size > 0 ? text.data[0] : '\0';
}

/* Whether `word`, in any case, is among `choices`, which stand between bars. */
static inline bool is_one_of(PrText word, const char *choices)
{
    for (PrText rest = pr_text_of(choices); rest.size > 0;) {
        PrText choice = pr_text_cut(&rest, '|');
        if (pr_text_equal_any_case(choice, word)) {
            return true;
        }
    }
    return false;
}

/* `text` without any of these characters at either end. */
static inline PrText stripped(PrText text, const char *characters)
{
    PrText set = pr_text_of(characters);
    while (text.size > 0 && memchr(set.data, text.data[0], set.size) != NULL) {
        text = pr_text_after(text, 1);
    }
    while (text.size > 0 && memchr(set.data, text.data[text.size - 1], set.size) != NULL) {
        text.size--;
    }
    return text;
}

/* For "%.*s", so that a message quotes at most `most` bytes. */
static inline int quoted_size(PrText text, int most)
{
    return text.size < (size_t)most ? (int)text.size : most;
}

#endif
