/* What marks are made of, from places on the page. Nothing here knows of values, scales or themes,
 * so the charts of a report and Plotly figures draw through the same calls. Plain lines, dots and
 * bars are one Shape each, and need only scene_add. */
#ifndef RENDER_CHART_SHAPES_H
#define RENDER_CHART_SHAPES_H

#include "render/chart/scale.h"
#include "render/chart/scene.h"

/* Where shapes go. In the calls below x is the place of a thing and y the place of its value. */
typedef struct Sheet {
    Scene *scene;
    Layer layer;
    bool horizontal; /* x runs down the page, and y across */
} Sheet;

Spot sheet_spot(Sheet sheet, double x, double y);
Rect sheet_rect(Sheet sheet, Range x, Range y);

/* Fills between two lines of `count` spots each, wherever the upper's y is not NaN. */
void shapes_add_fill(Sheet sheet, const Spot *upper, const Spot *lower, size_t count, Color color);

typedef struct ErrorBar {
    double x;
    Range y;
} ErrorBar;

/* `cap` is the whole length of the stroke across each end, and may be 0. */
void shapes_add_error_bars(Sheet sheet, const ErrorBar *bars, size_t count, Pen pen, double cap);

typedef struct BoxPlaces {
    double x; /* the middle */
    double thickness;
    double cap; /* the length of the stroke across a whisker's end */
    Range whiskers;
    Range quartiles;
    double median;
} BoxPlaces;

typedef struct BoxLook {
    Pen outline;
    Color fill; /* may be translucent */
    double median_width;
} BoxLook;

void shapes_add_box(Sheet sheet, BoxPlaces box, BoxLook look);

/* A cut through a violin. */
typedef struct ViolinSlice {
    double y;
    Range x;
} ViolinSlice;

void shapes_add_violin(Sheet sheet, const ViolinSlice *slices, size_t count, Pen outline,
                       Color fill);

/* The cells of one colour. Start from all zeros. */
typedef struct Cells {
    Rect *boxes;
    size_t count;
} Cells;

/* A cell that touches the one before joins it, so that there are no more than pixels. */
void cells_add(Cells *cells, Range across, Range down);
/* Also frees them. */
void shapes_add_cells(Sheet sheet, Cells *cells, Color color);

#endif
