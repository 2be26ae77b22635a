/* What the cells of a column look like, gathered so that its type can be decided. */
#ifndef TABLE_ANALYSE_CELL_COUNTS_H
#define TABLE_ANALYSE_CELL_COUNTS_H

#include "table/analyse/cell.h"
#include "table/read/block.h"

/* Some cells, and the first of them. */
typedef struct Sighting {
    int64_t count;
    const char *file;
    int64_t line;
    PrText example;
} Sighting;

/* Start from all zeros. */
typedef struct CellCounts {
    Sighting shapes[SHAPE_COUNT];
    Sighting with_unit;
    Sighting without_unit; /* numbers other than zero */
    Sighting foreign_unit; /* one that cannot be converted to `unit` */
    const PrUnit *unit;    /* the first seen */
    bool has_several_units;
    bool has_time_of_day;
    bool has_range; /* of the numbers, as read with a decimal point */
    double min;
    double max;
    bool ever_falls;  /* a number is below one before it */
    PrDict *distinct; /* stops growing above MOST_SERIES; may be NULL */
} CellCounts;

static inline void sighting_see(Sighting *sighting, int64_t line, PrText cell, int64_t count)
{
    if (sighting->count == 0) {
        sighting->line = line;
        sighting->example = cell;
    }
    sighting->count += count;
}

void cell_counts_widen(CellCounts *counts, double min, double max);
/* `unit` is NULL for a bare number. */
void cell_counts_add_unit(CellCounts *counts, const PrUnit *unit, double number, int64_t line,
                          PrText cell);
/* False once there are too many to matter. */
bool cell_counts_add_distinct(CellCounts *counts, PrText cell);

/* Gives the sightings their file and line, and lasting examples. */
void cell_counts_settle(const Block *block, CellCounts *counts);
/* Adds settled counts from later in the input, and empties it. */
void cell_counts_absorb(CellCounts *counts, CellCounts *later);
void cell_counts_release(CellCounts *counts);

/* The cells of the shapes from `first` to `last`. */
Sighting cell_counts_of(const CellCounts *counts, Shape first, Shape last);
void sighting_add(Sighting *sighting, const Sighting *later);

/* "FILE:LINE", or less if that is unknown. Interned. */
const char *sighting_place(const Sighting *sighting);
/* The start of `cell`, short enough for a message. Interned. */
PrText example_of(PrText cell);

#endif
