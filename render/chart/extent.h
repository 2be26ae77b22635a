/* The ranges that axes must cover. */
#ifndef RENDER_CHART_EXTENT_H
#define RENDER_CHART_EXTENT_H

#include "document/chart.h"
#include "render/chart/scale.h"

typedef struct Extent {
    Range x; /* either may be empty */
    Range y;
    Range y2;          /* of the second axis */
    double last_start; /* the largest x, without the width of its cell */
    size_t unplaced;   /* values that a log axis has no place for */
} Extent;

/* Of the data in all the panel's layers, stacked where it is drawn so. */
Extent extent_of_panel(const Axis *x, const Panel *panel);

/* These give a finite range of some size, within the limits that the axis sets. */
Range extent_settle(const Axis *axis, Range data);
/* For x: a single value stands in the middle. */
Range extent_settle_places(const Axis *axis, Range data);
/* For one of a panel's axes: with its thresholds, and with zero where that is needed or near. */
Range extent_settle_values(const Panel *panel, bool is_second, Range data);

#endif
