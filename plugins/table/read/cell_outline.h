/* A rough look at a cell, to compare it with those above before any type is known. */
#ifndef TABLE_READ_CELL_OUTLINE_H
#define TABLE_READ_CELL_OUTLINE_H

#include <perfreport/kit.h>

/* "-12.50 ms" has the size 12.5, the fraction ".50" and the ending " ms". */
typedef struct CellOutline {
    double size; /* NaN unless the cell starts as a number */
    PrText fraction;
    PrText ending; /* a unit, an exponent, or the rest of a date */
} CellOutline;

CellOutline cell_outline(PrText cell);
/* Whether `text` starts with `start`, if any digit may stand for any other. */
bool outline_starts(PrText text, PrText start);
/* Whether there is a time of day in it, as 08:15. */
bool outline_has_clock(PrText text);

#endif
