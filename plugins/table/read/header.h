/* Finding the separator and the column names of delimited text, under whatever stands above. */
#ifndef TABLE_READ_HEADER_H
#define TABLE_READ_HEADER_H

#include "table/read/input.h"

/* Sets the members of `input` for FORMAT_CSV from the first lines of its file. */
bool header_find(const Settings *settings, PrText head, Input *input, PrError *error);

/* Whether the text is a table by its content alone: regular rows with numbers or times. */
bool header_heads_a_table(PrText head);

#endif
