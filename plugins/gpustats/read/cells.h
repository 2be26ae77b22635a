/* Reading one column of cells into values. */
#ifndef GPUSTATS_READ_CELLS_H
#define GPUSTATS_READ_CELLS_H

#include "log.h"

typedef enum CellKind {
    CELL_VALUE,
    CELL_MISSING, /* [N/A] and the like */
    CELL_ERROR,   /* missing, because the driver could not get it */
    CELL_LOST,    /* missing, because the GPU has gone */
    CELL_UNREADABLE
} CellKind;

typedef struct CellReader {
    Field field;
    double scale;
    char decimal_mark;
} CellReader;

/* Without blanks at its ends, no-break spaces among them. */
PrText cell_trimmed(PrText cell);
/* Which kind of missing the cell is, or CELL_VALUE if it is none. */
CellKind cell_absence(PrText cell);
/* Any spelling of a reading. The value is null unless this returns CELL_VALUE. */
CellKind cell_read(const CellReader *reader, PrText cell, PrValue *value);
/* The usual spellings alone, quickly, of cells cut from `text`. Returns how many values it left
 * null for cell_read. */
size_t cells_read_usual(const CellReader *reader, PrText text, PrCells cells, PrValue *values);
/* What follows the cell's number, blanks included. */
PrText cell_suffix(PrText cell);

#endif
