/* A row with too few cells. Most lack their last ones, but one that lacks an earlier cell has the
 * rest under the wrong headings. */
#ifndef TABLE_READ_SHORT_ROW_H
#define TABLE_READ_SHORT_ROW_H

#include "table/read/block.h"

/* Judges by the rows that the block has so far, each with a cell in every column. */
bool short_row_is_shifted(const Block *block, const PrCsvRow *row);

#endif
