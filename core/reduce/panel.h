/* One panel of a chart. */
#ifndef REDUCE_PANEL_H
#define REDUCE_PANEL_H

#include "reduce/distribution.h"

/* Some measures of some tracks. */
typedef struct PanelPlan {
    const Collection *collection;
    const Axis *x;
    const char *y_label; /* the config's, or NULL */
    const char *y2_label;
    Track *const *tracks; /* of one facet and unit; at least one */
    size_t track_count;
    size_t first_measure;
    size_t measure_count;
    double cell_width;
    Bins bins; /* of a histogram */
} PanelPlan;

/* False if none of the measures has a value. */
bool panel_make(Panel *panel, const PanelPlan *plan, PrArena *arena);

#endif
