/* Everything in and around one plot: its caption, rulers, marks and rules. */
#ifndef RENDER_CHART_PANEL_H
#define RENDER_CHART_PANEL_H

#include "render/chart/extent.h"
#include "render/chart/grid.h"
#include "render/chart/plot.h"

typedef struct PanelLayout {
    Plot plot;
    PanelCaption caption;
    Extent extent; /* of its own data */
    Rect cell;     /* holds the plot and all that belongs to it */
} PanelLayout;

/* The steps, in order. Between the first two the caller finds a gutter that suits all panels. */

/* Needs the plot's top and height, and the ranges of the data on both axes. */
void panel_fit_beside(PanelLayout *layout, const Chart *chart, Range xs, Range ys);
double panel_gutter(const PanelLayout *layout);
void panel_fit_across(PanelLayout *layout, const Chart *chart, double gutter);
void panel_draw(PanelLayout *layout);

#endif
