/* Adding Plotly's lines and fills to the scene, with the plotter's opacity and clip. */
#ifndef RENDER_PLOTLY_INK_H
#define RENDER_PLOTLY_INK_H

#include "render/plotly/plotter.h"

/* Places on the page. Start from all zeros, and free `items`. */
typedef struct Spots {
    Spot *items;
    size_t count;
} Spots;

void spots_add(Spots *spots, Spot spot);

Color ink_color(const Plotter *plotter, Color color);
Stroke ink_stroke(FigLine line);

/* Releases the outline's path. */
void ink_outline(Plotter *plotter, Outline outline);
/* A level or upright line falls on whole pixels, as do the edges of a box. */
void ink_rule(Plotter *plotter, Spot from, Spot to, FigLine line);
void ink_box(Plotter *plotter, Rect box, Color fill, FigLine border);
/* Gives an outline of this fill the pattern of point number `index`, if it has one. */
void ink_pattern(Outline *outline, const FigPattern *pattern, size_t index);

/* Moves a path into the scene's memory, to clip with. */
const Path *keep_path(Plotter *plotter, Path path);
/* It lies in the scene's memory too. */
Gradient *scale_gradient(Plotter *plotter, const FigColorScale *scale, Spot from, Spot to);

/* A Catmull-Rom curve through the spots, after a line to the first. Straight if `smoothing` is 0.
 */
void path_through(Path *path, const Spot *spots, size_t count, double smoothing, bool closed);

#endif
