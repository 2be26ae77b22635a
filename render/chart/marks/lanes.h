/* What heat maps and state timelines share: a row for each series, made of coloured cells. */
#ifndef RENDER_CHART_MARKS_LANES_H
#define RENDER_CHART_MARKS_LANES_H

#include "render/chart/plot.h"

/* The places down the page of `count` lanes from number `first`, less a gap if there is room. */
Range lanes_place(const Plot *plot, size_t first, size_t count, double gap);

/* The places across the page of a point's cell. Cells that are a little irregular still meet. */
Range lanes_span(const Plot *plot, const Series *series, size_t index);

/* The cells of one colour. Start from all zeros. */
typedef struct Cells {
    Rect *boxes;
    size_t count;
} Cells;

/* A cell that touches the one before joins it, so that there are no more than pixels. */
void cells_add(Cells *cells, Range span, Range lane);
/* Also frees them. */
void cells_draw(const Plot *plot, Cells *cells, Layer layer, Color color);

#endif
