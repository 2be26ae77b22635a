/* layout.grid, which gives subplots their domains. */
#ifndef PLOTLY_READ_GRID_H
#define PLOTLY_READ_GRID_H

#include "plotly/read/reading.h"

/* Sets `interval` to that of a row or a column, if there is a grid and it has that one. */
bool grid_cell(Reading *reading, bool vertical, double number, double interval[2]);
/* Gives an axis that lies in the grid its domain, side and position. Returns the id of its anchor,
 * "free", or NULL if it does not lie there. */
const char *grid_place_axis(Reading *reading, FigAxis *axis);

#endif
