/* Small tests of ASCII text, the same in every locale. */
#ifndef GPUSTATS_WORDS_H
#define GPUSTATS_WORDS_H

#include <perfreport/plugin.h>
#include <strings.h>

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_alphanumeric(char c)
{
    return is_digit(c) || is_letter(c);
}

/* The first character, or '\0'. */
static inline char first_of(PrText text)
{
    return text.size > 0 ? text.data[0] : '\0';
}

static inline bool is_same_text(PrText a, PrText b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool has_text(PrText text, const char *part)
{
    return text.size > 0 && memmem(text.data, text.size, part, strlen(part)) != NULL;
}

/* Whether `word`, in any case, is among `choices`, which stand between bars. */
static inline bool is_one_of(PrText word, const char *choices)
{
    for (PrText rest = pr_text_of(choices); rest.size > 0;) {
        PrText choice = pr_text_cut(&rest, '|');
        if (choice.size == word.size && strncasecmp(choice.data, word.data, word.size) == 0) {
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

static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
