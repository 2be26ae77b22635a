/* A Plotly figure as a scene. Any thread may call, also for the same figure. */
#ifndef RENDER_PLOTLY_LAYOUT_H
#define RENDER_PLOTLY_LAYOUT_H

#include "plotly/figure.h"
#include "render/chart/scene.h"

typedef struct PlotlySize {
    double width; /* in CSS pixels */
    double height;
    double scale; /* device pixels to each, which dense traces are thinned to */
} PlotlySize;

/* The scene has all but the paper's colour, and points into the figure. `*warning` says what had
 * no room, or is NULL. */
void plotly_lay_out(const Fig *figure, PlotlySize size, Scene *scene, const char **warning);

/* Appends what the layout settles on, as JSON: the plot areas, ranges, tick labels and legends. */
void plotly_describe(const Fig *figure, PlotlySize size, PrBuffer *json);

#endif
