/* Columns that are lined up under a ruler, as sacct and many database shells print them:
 *
 *     JobID    JobName   Elapsed
 *     ------ --------- ---------
 *     17     warm up    00:01:02
 *
 * They are rewritten with a separator, line for line, and then read as any delimited text. */
#ifndef TABLE_READ_FIXED_WIDTH_H
#define TABLE_READ_FIXED_WIDTH_H

#include <perfreport/kit.h>

enum { MOST_FIXED_COLUMNS = 128, FIXED_WIDTH_SEPARATOR = '\x1f' };

typedef struct FixedWidths {
    int64_t header_line;
    size_t count;                          /* of gaps, which is one less than the columns */
    uint16_t gaps[MOST_FIXED_COLUMNS - 1]; /* a blank place before each column, in characters */
} FixedWidths;

/* NULL if the text is not laid out so. Release it with free(). */
FixedWidths *fixed_width_find(PrText head);
/* The result lies in `storage`, and is padded like a chunk. */
PrText fixed_width_separate(const FixedWidths *widths, PrText text, PrBuffer *storage);

#endif
