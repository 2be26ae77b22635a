/* Automatic ranges. They depend on the axis's length, because markers need room in pixels. */
#ifndef PLOTLY_RANGES_H
#define PLOTLY_RANGES_H

#include "plotly/axis.h"

enum { FIG_LOW, FIG_HIGH };

/* `end` is FIG_LOW or FIG_HIGH. An extreme that is not finite is passed over. */
void fig_extremes_add(FigExtremes *extremes, int end, FigExtreme extreme, PrArena *arena);
/* In pixels, on an axis of this length. */
double fig_extreme_room(FigExtreme extreme, double length);
void fig_extremes_merge(FigExtremes *into, const FigExtremes *from, PrArena *arena);

/* The room that a trace wants around its data. */
typedef struct FigRoom {
    double pixels;
    bool padded;
    bool to_zero;
} FigRoom;

/* Makes the axis's automatic range hold a datum. */
void fig_axis_hold(FigAxis *axis, double datum, FigRoom room, PrArena *arena);
void fig_axis_hold_all(FigAxis *axis, const double *data, size_t count, FigRoom room,
                       PrArena *arena);

static inline bool fig_range_is_automatic(const FigAxis *axis)
{
    return isnan(axis->range.given[0]) || isnan(axis->range.given[1]);
}

/* The positions at the start and the end of an axis of `length` pixels. They differ. */
void fig_range(const FigAxis *axis, const FigExtremes *extremes, double length, double range[2]);

#endif
