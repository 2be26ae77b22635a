/* The error bars of a series, through the points that its mark draws. */
#ifndef RENDER_CHART_ERROR_BARS_H
#define RENDER_CHART_ERROR_BARS_H

#include "render/chart/plot.h"

/* Does nothing unless the series has them. */
void error_bars_draw(const Plot *plot, const Series *series);

#endif
