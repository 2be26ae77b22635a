/* From a finished track to the points of a series. Each call fills in `series` from `arena`. */
#ifndef REDUCE_SERIES_H
#define REDUCE_SERIES_H

#include "base/memory.h"
#include "reduce/collect.h"

/* One measure of one track. */
typedef struct Strand {
    const Collection *collection;
    Track *track;
    size_t measure;
} Strand;

/* The width of a bar, cell or band in this split, where rows were not folded. */
double series_cell_width(const Collection *collection, const Split *split);

void series_make_line(Series *series, Strand strand, PrArena *arena);
/* The track's guide. False if it has no values. */
bool series_make_guide(Series *series, Strand strand, PrArena *arena);
/* Bars show sums; other cells show means. */
void series_make_cells(Series *series, Strand strand, double width, PrArena *arena);
void series_make_scatter(Series *series, Strand strand, PrArena *arena);
/* A state lasts until the next row, or `gap` if that is set. */
void series_make_states(Series *series, Strand strand, double width, PrArena *arena);

#endif
