/* Everything in and around one plot: its caption, rulers, marks and rules. */
#ifndef RENDER_CHART_PANEL_H
#define RENDER_CHART_PANEL_H

#include "render/chart/extent.h"
#include "render/chart/grid.h"
#include "render/chart/plot.h"

typedef struct PanelLayout {
    Plot plot;
    Ruler second; /* without ticks unless the panel has a second axis */
    PanelCaption caption;
    Extent extent; /* of its own data */
    Rect cell;     /* holds the plot and all that belongs to it */
} PanelLayout;

/* The room for labels on either side of the plot. */
typedef struct Gutters {
    double left;
    double right;
} Gutters;

/* The steps, in order. Between the first two the caller finds gutters that suit all panels. */

/* Needs the plot's top and height, and the ranges of the data on its axes. */
void panel_fit_beside(PanelLayout *layout, const Chart *chart, const Extent *data);
Gutters panel_gutters(const PanelLayout *layout);
void panel_fit_across(PanelLayout *layout, const Chart *chart, Gutters gutters);
void panel_draw(PanelLayout *layout);

#endif
