/* Reading one column of a block as far as its own cells allow, and counting their shapes. What the
 * column is in the whole input is decided later, from the counts. */
#ifndef TABLE_ANALYSE_SCAN_H
#define TABLE_ANALYSE_SCAN_H

#include "table/analyse/cell_counts.h"

/* What a scanned column's values are. All but words are null where a cell says "no value". */
typedef enum Form {
    FORM_WORDS, /* indexes into a list of the different texts */
    FORM_INTEGERS,
    FORM_REALS,
    FORM_TIMES
} Form;

/* Start from all zeros. It keeps its memory from one scan to the next. */
typedef struct Scanned {
    Form form;
    PrValue *values; /* one per cell */
    size_t capacity;
    PrDict *words; /* for FORM_WORDS */
} Scanned;

/* `counts` starts empty, and borrows from the block until cell_counts_settle. */
void scan_column(const Block *block, size_t column, CellRules *rules, Scanned *scanned,
                 CellCounts *counts);
void scanned_release(Scanned *scanned);

#endif
