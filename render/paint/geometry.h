/* Places on a canvas. The unit is the CSS pixel, and y runs down. */
#ifndef RENDER_PAINT_GEOMETRY_H
#define RENDER_PAINT_GEOMETRY_H

#include <stdbool.h>

typedef struct Spot {
    double x;
    double y;
} Spot;

typedef struct Rect {
    double x;
    double y;
    double width;
    double height;
} Rect;

static inline double rect_right(Rect rect)
{
    return rect.x + rect.width;
}

static inline double rect_bottom(Rect rect)
{
    return rect.y + rect.height;
}

/* By `margin` on every side. */
static inline Rect rect_grown(Rect rect, double margin)
{
    return (Rect){rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                  rect.height + 2 * margin};
}

static inline bool rect_contains(Rect outer, Rect inner)
{
    return inner.x >= outer.x && inner.y >= outer.y && rect_right(inner) <= rect_right(outer) &&
           rect_bottom(inner) <= rect_bottom(outer);
}

/* Touching is not overlapping, whatever rounding makes of it. */
static inline bool rect_overlaps(Rect a, Rect b)
{
    Rect core = rect_grown(a, -1e-6);
    return core.x < rect_right(b) && b.x < rect_right(core) && core.y < rect_bottom(b) &&
           b.y < rect_bottom(core);
}

/* `low` wins where the limits cross, and for NaN. */
static inline double clamp(double value, double low, double high)
{
    double capped = value > high ? high : value;
    return capped >= low ? capped : low;
}

#endif
