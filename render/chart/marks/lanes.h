/* What heat maps and state timelines share: a row for each series, made of coloured cells. */
#ifndef RENDER_CHART_MARKS_LANES_H
#define RENDER_CHART_MARKS_LANES_H

#include "render/chart/plot.h"

/* The places down the page of `count` lanes from number `first`, less a gap if there is room. */
Range lanes_place(const Plot *plot, size_t first, size_t count, double gap);

/* The places across the page of a point's cell. Cells that are a little irregular still meet. */
Range lanes_span(const Plot *plot, const Series *series, size_t index);

#endif
