/* How a chart's panels are arranged, and how tall each row wants to be. Reads no points. */
#ifndef RENDER_CHART_GRID_H
#define RENDER_CHART_GRID_H

#include "render/chart/figure.h"

enum { GRID_COLUMN_GAP = 22, GRID_ROW_GAP = 10, GRID_TITLE_HEIGHT = 19, GRID_PLOT_MARGIN = 10 };

typedef struct Grid {
    const Chart *chart;
    size_t columns;
    size_t rows;
    double cell_width;
    bool turned;        /* bars lie down, as the names of their categories need the room */
    size_t label_lines; /* below an upright plot */
} Grid;

typedef struct RowHeights {
    double above; /* the title, and a margin */
    FigureHeights plot;
    double below; /* the labels */
} RowHeights;

Grid grid_make(const Chart *chart, double width);
RowHeights grid_row_heights(const Grid *grid, size_t row);
bool grid_is_horizontal(const Grid *grid, const Panel *panel);

/* The text over a panel. Any may be NULL. */
typedef struct PanelCaption {
    const char *title;
    const char *detail; /* what the y axis shows, unless that goes without saying */
    const char *foot;   /* the same, where that axis runs along the foot of the chart */
    const char *second; /* what the second axis shows */
} PanelCaption;

PanelCaption grid_caption(const Grid *grid, size_t panel_index);

#endif
