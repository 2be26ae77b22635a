/* What the cells of a column look like, gathered so that its type can be decided. */
#ifndef TABLE_EVIDENCE_H
#define TABLE_EVIDENCE_H

#include "table/block.h"
#include "table/cell.h"

/* Some cells, and the first of them. */
typedef struct Sighting {
    int64_t count;
    const char *file;
    int64_t line;
    PrText example;
} Sighting;

/* Start from all zeros. */
typedef struct Evidence {
    Sighting shapes[SHAPE_COUNT];
    Sighting with_unit;
    Sighting without_unit; /* numbers other than zero */
    Sighting foreign_unit; /* one that cannot be converted to `unit` */
    const Unit *unit;      /* the first seen */
    bool has_several_units;
    bool has_time_of_day;
    bool has_range; /* of the numbers, as read with a decimal point */
    double min;
    double max;
    bool ever_falls;  /* a number is below one before it */
    PrDict *distinct; /* stops growing above MOST_SERIES; may be NULL */
} Evidence;

/* Adds the cells of one column. The sightings borrow from the block until evidence_settle. */
void evidence_gather(const Block *block, size_t column, Evidence *evidence);
/* Gives the sightings their file and line, and lasting examples. */
void evidence_settle(const Block *block, Evidence *evidence);
/* Adds settled evidence from later in the input, and empties it. */
void evidence_absorb(Evidence *evidence, Evidence *later);
void evidence_release(Evidence *evidence);

/* The cells of the shapes from `first` to `last`. */
Sighting evidence_of(const Evidence *evidence, Shape first, Shape last);
void sighting_add(Sighting *sighting, const Sighting *later);

/* "FILE:LINE", or less if that is unknown. Interned. */
const char *sighting_place(const Sighting *sighting);
/* The start of `cell`, short enough for a message. Interned. */
PrText example_of(PrText cell);

#endif
