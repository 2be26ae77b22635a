/* Writing straight into a picture's pixels. A dense chart is tens of thousands of tiny boxes and
 * segments, on each of which cairo spends far longer than on its pixels. */
#ifndef RENDER_PAINT_RASTER_H
#define RENDER_PAINT_RASTER_H

#include "render/paint/geometry.h"
#include "render/paint/theme.h"

#include <cairo.h>

typedef struct Raster {
    cairo_surface_t *surface;
    uint32_t *pixels;
    ptrdiff_t stride; /* in pixels */
    int left;         /* the clip, in device pixels; right and bottom are just outside */
    int top;
    int right;
    int bottom;
    double scale; /* device = origin + scale × canvas */
    Spot origin;
} Raster;

/* False unless the canvas is an image under a plain scale and translation. Of the clip, only its
 * bounding box is honoured. Pair with raster_close. */
bool raster_open(cairo_t *canvas, Raster *raster);
void raster_close(Raster *raster);

Spot raster_device_spot(const Raster *raster, Spot spot);

/* These take canvas coordinates, and mean what their namesakes in canvas.h mean. */
void raster_boxes(const Raster *raster, const Rect *boxes, size_t count, Color color);
void raster_line(const Raster *raster, const Spot *spots, size_t count, double width, Color color);
void raster_dots(const Raster *raster, const Spot *spots, size_t count, double radius, Color color);

/* How much of each pixel in a rectangle is covered, from 0 to 255. */
typedef struct Coverage {
    const uint8_t *levels;
    int width;
    int height;
    ptrdiff_t column_step;
    ptrdiff_t row_step;
} Coverage;

/* `left` and `top` are device pixels. */
void raster_cover(const Raster *raster, int left, int top, Coverage coverage, Color color);

#endif
