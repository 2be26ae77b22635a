/* An axis fitted to a length: its scale, labels and grid lines. */
#ifndef RENDER_CHART_RULER_H
#define RENDER_CHART_RULER_H

#include "render/chart/scene.h"
#include "render/chart/ticks.h"

/* Between a plot and its labels. */
enum { RULER_GAP = 8 };

/* The caller sets the first five members, and fitting sets the rest. */
typedef struct Ruler {
    Axis axis;
    const PrZone *zone;
    Range range;     /* see extent_settle */
    bool round_ends; /* see TickRequest */
    bool only_days;  /* the same */
    Ticks ticks;     /* none for categories */
    Scale scale;
} Ruler;

void ruler_fit_across(Ruler *ruler, double left, double right);
/* Numbers grow upwards and categories downwards, as does everything if `downwards`. */
void ruler_fit_beside(Ruler *ruler, double top, double bottom, bool downwards);
/* For a second axis. Its ticks lie on the grid lines of `first` if round ones can. */
void ruler_fit_opposite(Ruler *ruler, const Ruler *first, double top, double bottom);
/* What the labels of a fitted ruler need to the left of the plot, with the gap. */
double ruler_gutter(const Ruler *ruler);

/* The labels lie within `room`, which touches the plot. */
void ruler_label_across(Scene *scene, const Theme *theme, const Ruler *ruler, Rect room);
void ruler_label_beside(Scene *scene, const Theme *theme, const Ruler *ruler, Rect room);
void ruler_label_opposite(Scene *scene, const Theme *theme, const Ruler *ruler, Rect room);
/* A line through `area` at each tick. */
void ruler_grid(Scene *scene, const Theme *theme, const Ruler *ruler, Rect area, bool across);

/* What the ticks do not say: the label, a long unit, a log scale. NULL if there is nothing. */
const char *axis_caption(const Axis *axis);

#endif
