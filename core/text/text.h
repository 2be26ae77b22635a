/* Comparing and splitting text, the same in every locale. */
#ifndef TEXT_TEXT_H
#define TEXT_TEXT_H

#include <perfreport/types.h>

/* Either may be NULL. */
bool text_equal(const char *a, const char *b);
/* Ignores the case of ASCII letters. */
bool text_is_word(PrText text, const char *word);
/* Orders runs of digits by value, so "gpu2" precedes "gpu10". Zero only for equal texts. */
int text_compare_natural(const char *a, const char *b);

/* Takes the next trimmed item from a comma-separated list; false when none is left. Commas inside
 * quotes or brackets do not separate, and empty items are passed over. */
bool text_next_item(PrText *list, PrText *item);
/* `text` without the matching quotes or backticks around it, if it has them. */
PrText text_unquote(PrText text);
/* Whether a comma-separated list has `word`, in any case. */
bool text_list_has(const char *list, const char *word);
/* yes, no, true, false, on, off, 1, 0, in any case. */
bool scan_flag(PrText text, bool *flag);

#endif
