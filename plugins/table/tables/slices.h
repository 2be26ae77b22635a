/* The input's rows as values of their final types, a slice at a time and in order. */
#ifndef TABLE_TABLES_SLICES_H
#define TABLE_TABLES_SLICES_H

#include "table/analyse/plan.h"

enum { SLICE_ROWS = 2048 };

typedef struct Slice {
    Input *input;
    size_t first; /* among that input's rows */
    size_t count;
    const PrValue *const *columns; /* those of the plan */
} Slice;

/* The cells of a column that could not be read. */
typedef struct Misfits {
    Sighting cells;
    bool is_current; /* one may lie in the report's period */
} Misfits;

typedef struct SliceTaker {
    void *context;
    bool (*take)(void *context, const Slice *slice); /* false ends the walk, and is no failure */
    Misfits *misfits; /* per column of the plan; NULL in all but one of the walks */
} SliceTaker;

/* If the files have to be read again, one that grows may give more than its `row_count`. */
bool slices_walk(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                 const SliceTaker *taker, PrError *error);

#endif
