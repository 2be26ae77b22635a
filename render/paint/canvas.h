/* Drawing on a cairo context of any kind, under its current scale and translation. Each call
 * may change the source and the font, and leaves no path. A context belongs to one thread at a
 * time. */
#ifndef RENDER_PAINT_CANVAS_H
#define RENDER_PAINT_CANVAS_H

#include "render/paint/font.h"
#include "render/paint/geometry.h"
#include "render/paint/theme.h"

#include <cairo.h>

/* The values count half widths. */
typedef enum Align { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Align;

enum { PEN_DASH = 5, PEN_DASH_GAP = 4 };

typedef struct Pen {
    Color color;
    double width;
    bool dashed;
} Pen;

/* A cairo_write_func_t that appends to a PrBuffer. cairo does not report every failed write, so
 * it writes to memory, which cannot fail. */
cairo_status_t canvas_keep_bytes(void *buffer, const unsigned char *bytes, unsigned size);

void canvas_set_color(cairo_t *canvas, Color color);

/* One line, whose top is at.y. `align` says which part of it is at at.x. Returns its width. */
double canvas_text(cairo_t *canvas, Spot at, Align align, Font font, Color color, const char *text);

/* In a picture the edges fall on whole pixels, and nothing is thinner than one: use it for rules.
 * The boxes of one call should not overlap. */
void canvas_box(cairo_t *canvas, Rect box, Color color);
void canvas_boxes(cairo_t *canvas, const Rect *boxes, size_t count, Color color);
/* Boxes in an opaque colour that leave no seam where they meet others. */
void canvas_cells(cairo_t *canvas, const Rect *boxes, size_t count, Color color);
/* The silhouette of narrow boxes that stand side by side, from left to right. */
void canvas_columns(cairo_t *canvas, const Rect *boxes, size_t count, Color color);
void canvas_rounded_box(cairo_t *canvas, Rect box, double radius, Color color);

/* Round joins and ends. A spot whose y is NaN breaks the line. */
void canvas_line(cairo_t *canvas, const Spot *spots, size_t count, Pen pen);
/* A spot whose y is NaN starts another polygon. */
void canvas_polygon(cairo_t *canvas, const Spot *spots, size_t count, Color color);
void canvas_dots(cairo_t *canvas, const Spot *spots, size_t count, double radius, Color color);

#endif
