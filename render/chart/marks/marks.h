/* The marks. Each adds its panel's data to the plot's scene, at a cost bounded by the pixels. */
#ifndef RENDER_CHART_MARKS_MARKS_H
#define RENDER_CHART_MARKS_MARKS_H

#include "render/chart/plot.h"

void line_draw(Plot *plot);
void area_draw(Plot *plot);
void scatter_draw(Plot *plot);
void bar_draw(Plot *plot);
void histogram_draw(Plot *plot);
void box_draw(Plot *plot);
void heatmap_draw(Plot *plot);
void state_draw(Plot *plot);

/* The panel's thresholds and annotations. */
void rules_draw(const Plot *plot);

/* One series as markers. */
void scatter_draw_series(const Plot *plot, const Series *series);
/* Draws a guide or dots, which look the same whatever the mark. False for any other series. */
bool line_draw_overlay(const Plot *plot, const Series *series);

/* How many bars or boxes stand side by side at one x. */
size_t bars_abreast(const Panel *panel);
/* The share of `span` that the one at `position` among them takes up. */
Range bars_place(const Plot *plot, Range span, size_t position, size_t abreast);

/* Adds the colour scale at the right of `room`, and returns its width. */
double heatmap_add_key(const Plot *plot, Rect room);

#endif
