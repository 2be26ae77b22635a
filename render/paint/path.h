/* Lines and curves, in places on a canvas. */
#ifndef RENDER_PAINT_PATH_H
#define RENDER_PAINT_PATH_H

#include "render/paint/geometry.h"

#include <stddef.h>

/* A Bézier curve takes three steps: two of PATH_CONTROL, then a PATH_CURVE. */
typedef enum PathVerb { PATH_MOVE, PATH_LINE, PATH_CONTROL, PATH_CURVE, PATH_CLOSE } PathVerb;

typedef struct PathStep {
    PathVerb verb;
    Spot to;
} PathStep;

/* Start from all zeros. */
typedef struct Path {
    PathStep *steps;
    size_t count;
} Path;

void path_release(Path *path);

void path_move(Path *path, Spot to);
/* Moves, if the path is empty or has just been closed. */
void path_line(Path *path, Spot to);
void path_curve(Path *path, Spot first, Spot second, Spot to);
void path_quadratic(Path *path, Spot control, Spot to);
void path_close(Path *path);

/* A line to the start of the arc, and the arc. Angles are radians, clockwise from the right. */
void path_arc(Path *path, Spot centre, Spot radii, double from, double to);

/* Each of these adds a closed figure. */
void path_polygon(Path *path, const Spot *corners, size_t count);
void path_rect(Path *path, Rect box);
void path_ellipse(Path *path, Spot centre, Spot radii);

/* Turns the path clockwise about the origin, then moves the origin to `to`. */
void path_place(Path *path, double angle, Spot to);

Spot spot_turned(Spot spot, double angle);

#endif
