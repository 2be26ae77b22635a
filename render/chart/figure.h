/* A chart as a picture: its size, its pixels or vectors, and its description. Lengths are CSS
 * pixels, and type is 11 to 15 of them; scale the canvas for print. Any thread may call. */
#ifndef RENDER_CHART_FIGURE_H
#define RENDER_CHART_FIGURE_H

#include "document/chart.h"
#include "render/paint/canvas.h"

typedef enum Heading {
    HEADING_NORMAL, /* the chart's title and note */
    HEADING_NONE,   /* the caller sets them */
    HEADING_LARGE   /* the chart is the whole report */
} Heading;

/* Zero is a good value for every member but the first three. */
typedef struct Figure {
    const Chart *chart;
    const Theme *theme;
    double width;
    Heading heading;
    /* Some rows of panels, to split a chart between pages; a count of 0 is all that follow. Each
     * part has the legend, the x axis and the whole chart's ranges. */
    size_t first_row;
    size_t row_count;
} Figure;

typedef struct FigureHeights {
    double preferred;
    double minimum; /* still reads well; with less, labels are thinned out */
} FigureHeights;

/* The rows of panels that the whole chart has at this width; at least 1. */
size_t figure_rows(const Figure *figure);
/* Cheap: it reads labels and no points. */
FigureHeights figure_heights(const Figure *figure);

/* Fills the rectangle from `corner` to the edges, with no margin or background of its own. */
void figure_paint(cairo_t *canvas, const Figure *figure, Spot corner, double height);

enum { FIGURE_FILE_MARGIN = 16 };

/* These append a whole file, `width` wide with a margin inside that, at the preferred height. */
bool figure_png(const Figure *figure, double scale, PrBuffer *png, PrError *error);
bool figure_svg(const Figure *figure, PrBuffer *svg, PrError *error);
/* The height of those files. */
double figure_file_height(const Figure *figure);

/* A sentence or two for someone who cannot see the chart. Interned. */
const char *chart_alt_text(const Chart *chart);

#endif
