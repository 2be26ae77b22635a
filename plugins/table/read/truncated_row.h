/* A line that was cut while it was written: 123.45 would read as 12. */
#ifndef TABLE_READ_TRUNCATED_ROW_H
#define TABLE_READ_TRUNCATED_ROW_H

#include "table/read/block.h"

/* The block's newest row stops without warning after its cell in `column`. If that cell seems to
 * be only the start of one like those above it, this empties it and counts it. */
void truncated_row_check(Block *block, size_t column);

#endif
