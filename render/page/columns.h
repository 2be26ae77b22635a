/* Fitting a table's columns across a page. Figures are never shortened. Type gets smaller and text
 * columns narrower first; columns that still do not fit go to a further part of the table, which
 * repeats the first column. */
#ifndef RENDER_PAGE_COLUMNS_H
#define RENDER_PAGE_COLUMNS_H

#include "document/view.h"
#include "render/paint/font.h"

typedef struct PlacedColumn {
    size_t column; /* in the view */
    double x;
    double width;
    double text_width; /* the part of `width` for text; a bar has the rest */
    double tail;      /* from the decimal points to the end of the text; 0 if they do not line up */
    double bar_scale; /* 0 if there is no bar */
} PlacedColumn;

typedef struct TablePart {
    PlacedColumn *columns;
    size_t column_count;
} TablePart;

typedef struct TablePlan {
    double font_size;
    TablePart *parts;
    size_t part_count;
} TablePlan;

TablePlan columns_plan(PrArena *arena, const TableView *view, double width);

/* The fraction and the unit: ".5 ms" of "1,200.5 ms". */
const char *columns_figure_tail(const char *figure);

Font columns_heading_font(double size);
Font columns_cell_font(double size, const TableView *view, size_t column, size_t row);

#endif
