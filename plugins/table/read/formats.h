/* Filling a started block from each kind of input. A fault is left in the block. */
#ifndef TABLE_READ_FORMATS_H
#define TABLE_READ_FORMATS_H

#include "table/read/block.h"

/* `text` is whole lines, and must last as long as the block's content. */
void delimited_split(Block *block, PrText text);
void log_split(Block *block, PrText text);
void json_lines_split(Block *block, PrText text);
/* `text` is the whole file. */
void json_document_split(Block *block, PrText text);

#endif
