/* Valid text. NUL and the Unicode noncharacters count as invalid: they ruin a cairo PDF. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <perfreport/types.h>

enum { UTF8_REPLACEMENT = 0xFFFD };
#define UTF8_REPLACEMENT_TEXT "\xEF\xBF\xBD"

/* Removes the first character from *text, which is not empty. An invalid byte gives U+FFFD. */
uint32_t utf8_next(PrText *text);
void utf8_append(PrBuffer *buffer, uint32_t code);
bool utf8_is_clean(PrText text);
/* Appends `text` with whatever is invalid replaced. */
void utf8_append_clean(PrBuffer *buffer, PrText text);
size_t utf8_length(PrText text);

#endif
