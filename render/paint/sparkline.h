/* A word-sized line for tiles and table cells. Values are evenly spaced, and NaN is a gap. */
#ifndef RENDER_PAINT_SPARKLINE_H
#define RENDER_PAINT_SPARKLINE_H

#include "render/paint/canvas.h"

/* Fills `count` spots that lie within `box`, with room for the dots. A gap's y is NaN. */
void sparkline_place(const double *values, size_t count, Rect box, Spot *spots);

/* The line over a faint fill, with a dot on the last value and on any that stands alone. */
void sparkline_paint(cairo_t *canvas, const double *values, size_t count, Rect box, Color color);

#endif
