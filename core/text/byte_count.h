/* Counting a byte in a large text, with vectors. */
#ifndef TEXT_BYTE_COUNT_H
#define TEXT_BYTE_COUNT_H

#include <perfreport/types.h>

int64_t text_count_byte(PrText text, char byte);
/* How many LFs it has. */
int64_t text_count_lines(PrText text);

#endif
