/* Thresholds and annotations: lines across the plot, each with its label where there is room. */
#ifndef RENDER_CHART_RULES_H
#define RENDER_CHART_RULES_H

#include "render/chart/plot.h"

void rules_draw(const Plot *plot);

#endif
