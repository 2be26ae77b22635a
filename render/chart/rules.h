/* Thresholds and annotations: lines across the plot, each with its label where there is room. */
#ifndef RENDER_CHART_RULES_H
#define RENDER_CHART_RULES_H

#include "render/chart/plot.h"

/* The room that labels need above the plot. Within it they would hide cells, or whatever an event
 * set off. */
double rules_headroom(const Panel *panel);
void rules_draw(const Plot *plot);

#endif
