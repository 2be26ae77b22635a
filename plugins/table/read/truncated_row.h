/* A last line without a line end may have been cut while it was written: 123.45 would read as 12.
 */
#ifndef TABLE_READ_TRUNCATED_ROW_H
#define TABLE_READ_TRUNCATED_ROW_H

#include "table/read/block.h"

/* Judges `cell`, with which the file ends, by the cells above it in `column`. True if its row is
 * to be left out, which this counts. A mere doubt is left in the block. */
bool truncated_row_skip(Block *block, int64_t line, size_t column, PrText cell);

#endif
