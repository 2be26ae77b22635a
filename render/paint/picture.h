/* A canvas of pixels that ends as a PNG file, or through photo.h as a JPEG or WebP file. */
#ifndef RENDER_PAINT_PICTURE_H
#define RENDER_PAINT_PICTURE_H

#include "render/paint/canvas.h"

/* In device pixels. The first is cairo's limit; the second keeps a picture under 256 MiB. */
enum { PICTURE_MAX_SIDE = 32767, PICTURE_MAX_AREA = 64 * 1024 * 1024 };

/* The height, in CSS pixels, of the tallest picture within the limits; 0 if it is too wide. */
double picture_max_height(double width, double scale);

/* A canvas in CSS pixels, with `scale` device pixels to each. NULL if it is past the
 * limits or there are no fonts. */
cairo_t *picture_create(double width, double height, double scale, Color background,
                        PrError *error);
/* Fails if anything went wrong in painting. */
bool picture_check(cairo_t *canvas, PrError *error);
/* Appends the PNG file to `png`, and destroys the canvas whatever the result. */
bool picture_finish(cairo_t *canvas, PrBuffer *png, PrError *error);

#endif
