/* Marching squares: the outline of the part of a grid that is above a level. */
#ifndef RENDER_PLOTLY_TRACES_ISOLINES_H
#define RENDER_PLOTLY_TRACES_ISOLINES_H

#include "render/plotly/ink.h"

/* Pairs are for columns and rows. */
typedef struct Field {
    size_t counts[2];
    const double *places[2];
    const double *z;
} Field;

/* Start from all zeros. */
typedef struct Isolines {
    Path region; /* closed along the grid's border, and filled by the even-odd rule */
    Path lines;  /* the same without the border */
} Isolines;

Isolines find_isolines(const Field *field, double level, double smoothing);

#endif
