/* Cells become the values that the plan asks for. */
#ifndef TABLE_TABLES_CONVERT_H
#define TABLE_TABLES_CONVERT_H

#include "table/analyse/packed.h"
#include "table/analyse/plan.h"

/* One column of a block. Start from all zeros. */
typedef struct Converted {
    size_t target;    /* in the plan; PR_NOT_FOUND if the first pass did not see it */
    Unpacked cells;   /* its `values` are the result */
    Sighting misfits; /* cells that became null; `line` is the index of the first */
    size_t delivered;
} Converted;

/* The input of one block. */
typedef struct Conversion {
    const Plan *plan;
    char decimal_mark;
    bool *has_misfit; /* per row */
    size_t row_count;
} Conversion;

/* Converts what has been unpacked into column->cells. The plan must allow its form. */
void convert_unpacked(const Conversion *conversion, Converted *column);
/* The same from text. */
void convert_cells(const Conversion *conversion, const BlockColumn *text, Converted *column);

static inline size_t converted_row(const Converted *column, size_t row_count, size_t cell)
{
    return column->cells.count == row_count ? cell : (size_t)column->cells.rows[cell].integer;
}

#endif
