#include "text/text.h"
#include "text/take.h"

#include <glib.h>

bool text_equal(const char *a, const char *b)
{
    return a == b || (a != NULL && b != NULL && strcmp(a, b) == 0);
}

bool text_is_word(PrText text, const char *word)
{
    return pr_text_equal_any_case(text, pr_text_of(word));
}

/* Compares the runs of digits at *a and *b by value, and steps past them if they are equal. */
static int compare_digits(const char **a, const char **b)
{
    const char *left = *a;
    const char *right = *b;
    while (*left == '0') {
        left++;
    }
    while (*right == '0') {
        right++;
    }
    int order = 0;
    for (; pr_is_digit(*left) && pr_is_digit(*right); left++, right++) {
        order = order != 0 ? order : *left - *right;
    }
    *a = left;
    *b = right;
    return pr_is_digit(*left) ? 1 : pr_is_digit(*right) ? -1 : order;
}

int text_compare_natural(const char *a, const char *b)
{
    /* Paths mostly start alike. A number in which they differ must be compared whole. */
    size_t alike = 0;
    while (a[alike] == b[alike] && a[alike] != '\0') {
        alike++;
    }
    while (alike > 0 && pr_is_digit(a[alike - 1])) {
        alike--;
    }
    const char *left = a + alike;
    const char *right = b + alike;
    while (*left != '\0' || *right != '\0') {
        int order = 0;
        if (pr_is_digit(*left) && pr_is_digit(*right)) {
            order = compare_digits(&left, &right);
        } else {
            order = (unsigned char)*left++ - (unsigned char)*right++;
        }
        if (order != 0) {
            return order;
        }
    }
    return strcmp(a, b);
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'' || c == '`';
}

/* A quote opens only at the start of a word and only if it closes, so "GPU's" is plain text. */
static const char *closing_quote(PrText list, size_t at)
{
    if (!is_quote(list.data[at]) || (at > 0 && g_ascii_isalnum(list.data[at - 1]))) {
        return NULL;
    }
    return memchr(list.data + at + 1, list.data[at], list.size - at - 1);
}

static size_t item_size(PrText list)
{
    size_t depth = 0;
    for (size_t at = 0; at < list.size; at++) {
        char c = list.data[at];
        const char *closing = closing_quote(list, at);
        if (closing != NULL) {
            at = (size_t)(closing - list.data);
        } else if (c == '(' || c == '[' || c == '{') {
            depth++;
        } else if ((c == ')' || c == ']' || c == '}') && depth > 0) {
            depth--;
        } else if (c == ',' && depth == 0) {
            return at;
        }
    }
    return list.size;
}

bool text_next_item(PrText *list, PrText *item)
{
    while (list->size > 0) {
        size_t size = item_size(*list);
        *item = pr_text_trim((PrText){list->data, size});
        *list = pr_text_after(*list, size < list->size ? size + 1 : size);
        if (item->size > 0) {
            return true;
        }
    }
    return false;
}

PrText text_unquote(PrText text)
{
    if (text.size >= 2 && closing_quote(text, 0) == text.data + text.size - 1) {
        return (PrText){text.data + 1, text.size - 2};
    }
    return text;
}

bool text_list_has(const char *list, const char *word)
{
    PrText rest = pr_text_of(list);
    PrText item;
    while (text_next_item(&rest, &item)) {
        if (text_is_word(item, word)) {
            return true;
        }
    }
    return false;
}

bool scan_flag(PrText text, bool *flag)
{
    bool is_on = is_listed(text, "yes, true, on, 1");
    if (!is_on && !is_listed(text, "no, false, off, 0")) {
        return false;
    }
    *flag = is_on;
    return true;
}
