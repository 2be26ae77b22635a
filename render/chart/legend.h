/* One legend for all of a chart's panels. */
#ifndef RENDER_CHART_LEGEND_H
#define RENDER_CHART_LEGEND_H

#include "render/chart/scene.h"

/* Adds it from `corner`, in a few rows at most, and returns its height: 0 if it is not needed. */
double legend_add(Scene *scene, const Theme *theme, const Chart *chart, Spot corner, double width);

#endif
