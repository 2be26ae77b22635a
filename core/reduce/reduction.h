/* How each statistic is computed: what is held while rows stream past, and what is made of it. */
#ifndef REDUCE_REDUCTION_H
#define REDUCE_REDUCTION_H

#include "base/memory.h"
#include "document/chart.h"

typedef enum Holding {
    HOLD_TALLIES, /* a Reducer */
    HOLD_SPECKS,  /* a Cloud, thinned as it grows */
    HOLD_STATES,  /* a Cloud of every row */
    HOLD_VALUES   /* every value, by category */
} Holding;

typedef enum XRole {
    X_POSITION, /* a time unless another column is named */
    X_LABEL,    /* the same, but text will do in its place, and an integer key is a name */
    X_GROUP,    /* a category whatever it holds, and it may be left out */
    X_MEASURED  /* the values themselves lie along x */
} XRole;

typedef struct Strand Strand;

typedef struct Reduction {
    Holding holding;
    XRole x_role;
    bool is_coarse;      /* a cell is several pixels wide */
    bool is_combined;    /* `combine` says what becomes of several rows */
    const char *y_label; /* with X_MEASURED, what y shows */
    const char *y_unit;
    void (*make)(Series *series, const Strand *strand, PrArena *arena);
} Reduction;

const Reduction *reduction_of(Statistic statistic);

#endif
