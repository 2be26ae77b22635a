/* Drawing each kind of trace, and the parts that several have. */
#ifndef RENDER_PLOTLY_TRACES_TRACES_H
#define RENDER_PLOTLY_TRACES_TRACES_H

#include "render/plotly/rich_text.h"

/* Those on these axes. With NULL for both, the pies and tables. */
void draw_traces(Plotter *plotter, const FigAxis *x, const FigAxis *y);

/* The fill lies under the line of the trace that it reaches, so it is drawn apart. */
void draw_scatter_fill(Plotter *plotter, const FigTrace *trace);
void draw_scatter(Plotter *plotter, const FigTrace *trace);
void draw_bars(Plotter *plotter, const FigTrace *trace);
void draw_bar_text(Plotter *plotter, const FigTrace *trace, size_t index, Rect box, bool backwards);
void draw_heatmap(Plotter *plotter, const FigTrace *trace);
void draw_cell_texts(Plotter *plotter, const FigTrace *trace);
void draw_contours(Plotter *plotter, const FigTrace *trace);
void draw_boxes(Plotter *plotter, const FigTrace *trace);
void draw_pie(Plotter *plotter, const FigTrace *trace);
void draw_table(Plotter *plotter, const FigTrace *trace);

/* `sources` is as in FigScatter. A spot with a NaN has no marker. */
void draw_markers(Plotter *plotter, const FigMarker *marker, const Spot *spots,
                  const size_t *sources, size_t count);
/* Through `spots`, in the direction of `dimension`. */
void draw_error_bars(Plotter *plotter, const FigTrace *trace, size_t dimension,
                     const FigErrorBars *bars, const Spot *spots, size_t count);
/* `position` is such as "top left". */
RichPlace place_by_point(const RichText *text, Spot point, double radius, const char *position);

#endif
