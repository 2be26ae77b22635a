/* From a finished track to the points of a series. Each call fills in `series` from `arena`. */
#ifndef RUN_CHART_SERIES_H
#define RUN_CHART_SERIES_H

#include "base/memory.h"
#include "run/chart/collect.h"

/* One measure of one track. */
typedef struct Strand {
    const Collection *collection;
    Track *track;
    size_t measure;
} Strand;

/* The width of a bar, cell or band in this split, where rows were not folded. */
double series_cell_width(const Collection *collection, const Split *split);

void series_make_line(Series *series, Strand strand, Arena *arena);
/* The track's guide. False if it has no values. */
bool series_make_guide(Series *series, Strand strand, Arena *arena);
/* Bars show sums; other cells show means. */
void series_make_cells(Series *series, Strand strand, double width, Arena *arena);
void series_make_scatter(Series *series, Strand strand, Arena *arena);
/* A state lasts until the next row, or `gap` if that is set. */
void series_make_states(Series *series, Strand strand, double width, Arena *arena);

#endif
