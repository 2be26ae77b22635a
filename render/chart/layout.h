/* From a figure to its scene: the heading, the legend, rows of panels and a foot. */
#ifndef RENDER_CHART_LAYOUT_H
#define RENDER_CHART_LAYOUT_H

#include "render/chart/figure.h"
#include "render/chart/scene.h"

/* The scene starts at (0, 0). The caller releases it. */
Scene layout_figure(const Figure *figure, double height);

#endif
