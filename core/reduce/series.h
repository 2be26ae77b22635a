/* From a finished track to the points of a series. Each call fills in `series` from `arena`. */
#ifndef REDUCE_SERIES_H
#define REDUCE_SERIES_H

#include "base/memory.h"
#include "reduce/collect.h"
#include "reduce/combine.h"

/* Equal bins. On a log axis they are equal in log10, and the members are in those terms. */
typedef struct Bins {
    double start;
    double width;
    size_t count;
    bool is_log;
} Bins;

/* One measure of one track. */
struct Strand {
    const Collection *collection;
    Track *track;
    size_t measure;
    double cell_width;
    Bins bins; /* of a histogram */
};

/* The unit that a measure is drawn in: the config's, else the track's, else the column's. */
const char *measure_unit(const ChartSpec *spec, size_t measure, const Track *track);
/* What becomes of several rows in one bar or cell. */
Combine measure_combine(const ChartSpec *spec, size_t measure, const Track *track);

/* The width of a bar, cell or band in this split, where rows were not folded. */
double series_cell_width(const Collection *collection, const Split *split);

void series_make_line(Series *series, const Strand *strand, PrArena *arena);
/* The track's guide. False if it has no values. */
bool series_make_guide(Series *series, const Strand *strand, PrArena *arena);

void series_make_cells(Series *series, const Strand *strand, PrArena *arena);
void series_make_flags(Series *series, const Strand *strand, PrArena *arena);
void series_make_scatter(Series *series, const Strand *strand, PrArena *arena);
/* A state lasts until the next row, or `gap` if that is set. */
void series_make_states(Series *series, const Strand *strand, PrArena *arena);

#endif
