/* Places on a canvas. The unit is the CSS pixel, and y runs down. */
#ifndef RENDER_PAINT_GEOMETRY_H
#define RENDER_PAINT_GEOMETRY_H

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

/* `low` wins where the limits cross, and for NaN. */
static inline double clamp(double value, double low, double high)
{
    double capped = value > high ? high : value;
    return capped >= low ? capped : low;
}

#endif
