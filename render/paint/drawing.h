/* What the plain calls of canvas.h cannot paint: any path, hatching, turned text, and bitmaps. */
#ifndef RENDER_PAINT_DRAWING_H
#define RENDER_PAINT_DRAWING_H

#include "render/paint/canvas.h"
#include "render/paint/path.h"

enum { STROKE_MAX_DASHES = 8 };

/* Mitred joins and square-cut ends. */
typedef struct Stroke {
    Color color;
    double width;
    float dashes[STROKE_MAX_DASHES]; /* lengths drawn and skipped in turn, up to the first 0 */
} Stroke;

typedef struct Hatch {
    char shape; /* one of / \ x - | + . or 0 for none */
    Color color;
    double spacing;
    double solidity; /* the share of the area that it covers */
} Hatch;

typedef struct GradientStop {
    double share;
    Color color;
} GradientStop;

typedef struct Gradient {
    const GradientStop *stops;
    size_t count;
    Spot from;
    Spot to;
    bool radial; /* `from` is the centre */
} Gradient;

/* Painted in the order of its members. Whatever is left at zero is not painted. */
typedef struct Outline {
    Path path;
    Color fill;
    const Gradient *gradient;
    Hatch hatch;
    Stroke stroke;
    bool even_odd;
} Outline;

typedef struct Lettering {
    Spot origin;  /* the start of the baseline */
    double angle; /* radians, clockwise */
    Font font;
    Color color;
    const char *text;
} Lettering;

typedef struct Bitmap {
    Rect box;
    const Color *pixels; /* row by row, from the top */
    int width;
    int height;
    bool smooth;
} Bitmap;

typedef enum DrawingKind { DRAWING_OUTLINE, DRAWING_LETTERING, DRAWING_BITMAP } DrawingKind;

typedef struct Drawing {
    DrawingKind kind;
    const Path *clip; /* may be NULL; the even-odd rule says what is inside */
    union {
        Outline outline;
        Lettering lettering;
        Bitmap bitmap;
    };
} Drawing;

void drawing_paint(cairo_t *canvas, const Drawing *drawing);

#endif
