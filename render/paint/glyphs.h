/* Text in pictures. cairo 1.16 moves each glyph to a whole pixel, which spoils the spacing of small
 * type. Here cairo draws a glyph once, stretched, and it is placed to a quarter of a pixel. */
#ifndef RENDER_PAINT_GLYPHS_H
#define RENDER_PAINT_GLYPHS_H

#include "render/paint/raster.h"
#include "render/paint/shaper.h"

/* Above this size in device pixels the spacing needs no help, and glyphs are not worth keeping. */
enum { GLYPHS_MAX_SIZE = 64 };

/* `origin` is the start of the baseline; it and `size` are in canvas units. */
void glyphs_paint(const Raster *raster, const ShapedLine *line, Spot origin, double size,
                  Color color);

#endif
