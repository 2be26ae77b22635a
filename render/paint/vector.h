/* A canvas that ends as an SVG file, or as a PDF file of one page. */
#ifndef RENDER_PAINT_VECTOR_H
#define RENDER_PAINT_VECTOR_H

#include "render/paint/canvas.h"

/* The size is in CSS pixels. `file` starts empty, and is complete after vector_finish. */
cairo_t *vector_create_svg(double width, double height, PrBuffer *file);
cairo_t *vector_create_pdf(double width, double height, PrBuffer *file);
/* Destroys the canvas whatever the result. */
bool vector_finish(cairo_t *canvas, PrBuffer *file, PrError *error);

#endif
