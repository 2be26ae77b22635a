/* One panel in its place: what a mark needs to draw it. */
#ifndef RENDER_CHART_PLOT_H
#define RENDER_CHART_PLOT_H

#include "render/chart/ruler.h"
#include "render/chart/shapes.h"

typedef struct Plot {
    Scene *scene;
    const Theme *theme;
    const Panel *panel;
    Rect area;
    Rect label_room;    /* the area and its margins, for figures and the labels of rules */
    size_t first_label; /* the scene's labels before this one are elsewhere */
    bool horizontal;    /* x runs down the page, and y across */
    Ruler x;
    Ruler y;        /* over the series, where the mark has lanes */
    Range values;   /* of a heat map's colours */
    bool is_shared; /* with other layers */
    bool shaded;    /* set by a mark that showed a trend and a range in place of the points */
} Plot;

Color series_color(const Theme *theme, const Series *series);

Sheet plot_sheet(const Plot *plot, Layer layer);

/* These take places along the x and y scales, whichever way those run. */
Spot plot_spot(const Plot *plot, double x, double y);
Rect plot_rect(const Plot *plot, Range x, Range y);

/* The places that a category, or else the values from `x` to `x + width`, take up. Empty if they
 * have none. */
Range plot_span(const Plot *plot, double x, double width);
/* The place of a value that is or may be zero, which on a log axis is the axis's start. */
double plot_base(const Plot *plot, double value);

/* Whether a label lies within the room for labels, and clear of the others. */
bool plot_has_room(const Plot *plot, Label label);

#endif
