/* The ticks and labels along a line, which axes and colour bars share. */
#ifndef RENDER_PLOTLY_AXIS_H
#define RENDER_PLOTLY_AXIS_H

#include "render/chart/scale.h"
#include "render/plotly/rich_text.h"

/* The line that an axis stands on. */
typedef struct AxisLine {
    AxisView *view;
    double place; /* across the axis */
    double out;   /* 1 or -1: the direction, on the page, away from the plot */
    double width;
} AxisLine;

/* What a row of labels covers. */
typedef struct LabelReach {
    double depth; /* from the line outwards */
    Range along;  /* empty if there is no label */
} LabelReach;

void draw_ticks(Plotter *plotter, AxisLine line);
LabelReach draw_tick_labels(Plotter *plotter, AxisLine line);
/* The position of a tick's mark and grid line, which may lie between two categories. */
double tick_mark_position(const AxisView *view, size_t index);
/* Including, between categories, the one before the first. */
size_t tick_mark_count(const AxisView *view);

#endif
