#include "render/paint/path.h"

#include "base/memory.h"

void path_release(Path *path)
{
    free(path->steps);
    *path = (Path){0};
}

static void add_step(Path *path, PathVerb verb, Spot to)
{
    path->steps = mem_append(path->steps, path->count, sizeof *path->steps);
    path->steps[path->count++] = (PathStep){verb, to};
}

static bool is_open(const Path *path)
{
    return path->count > 0 && path->steps[path->count - 1].verb != PATH_CLOSE;
}

void path_move(Path *path, Spot to)
{
    add_step(path, PATH_MOVE, to);
}

void path_line(Path *path, Spot to)
{
    add_step(path, is_open(path) ? PATH_LINE : PATH_MOVE, to);
}

void path_curve(Path *path, Spot first, Spot second, Spot to)
{
    add_step(path, PATH_CONTROL, first);
    add_step(path, PATH_CONTROL, second);
    add_step(path, PATH_CURVE, to);
}

void path_quadratic(Path *path, Spot control, Spot to)
{
    Spot from = is_open(path) ? path->steps[path->count - 1].to : control;
    path_curve(path, (Spot){(from.x + 2 * control.x) / 3, (from.y + 2 * control.y) / 3},
               (Spot){(to.x + 2 * control.x) / 3, (to.y + 2 * control.y) / 3}, to);
}

void path_close(Path *path)
{
    if (is_open(path)) {
        add_step(path, PATH_CLOSE, (Spot){0});
    }
}

/* The point at `angle`, moved `reach` radii along the tangent. */
static Spot off_ellipse(Spot centre, Spot radii, double angle, double reach)
{
    return (Spot){centre.x + radii.x * (cos(angle) - reach * sin(angle)),
                  centre.y + radii.y * (sin(angle) + reach * cos(angle))};
}

void path_arc(Path *path, Spot centre, Spot radii, double from, double to)
{
    int pieces = (int)clamp(ceil(fabs(to - from) / M_PI_2 - 1e-9), 1, 4);
    double sweep = (to - from) / pieces;
    double reach = tan(sweep / 4) * 4 / 3;
    path_line(path, off_ellipse(centre, radii, from, 0));
    for (int i = 0; i < pieces; i++) {
        double start = from + i * sweep;
        path_curve(path, off_ellipse(centre, radii, start, reach),
                   off_ellipse(centre, radii, start + sweep, -reach),
                   off_ellipse(centre, radii, start + sweep, 0));
    }
}

void path_polygon(Path *path, const Spot *corners, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_step(path, i == 0 ? PATH_MOVE : PATH_LINE, corners[i]);
    }
    path_close(path);
}

void path_rect(Path *path, Rect box)
{
    const Spot corners[] = {{box.x, box.y},
                            {rect_right(box), box.y},
                            {rect_right(box), rect_bottom(box)},
                            {box.x, rect_bottom(box)}};
    path_polygon(path, corners, PR_COUNT(corners));
}

void path_ellipse(Path *path, Spot centre, Spot radii)
{
    path_move(path, off_ellipse(centre, radii, 0, 0));
    path_arc(path, centre, radii, 0, 2 * M_PI);
    path_close(path);
}

Spot spot_turned(Spot spot, double angle)
{
    return (Spot){spot.x * cos(angle) - spot.y * sin(angle),
                  spot.x * sin(angle) + spot.y * cos(angle)};
}

void path_place(Path *path, double angle, Spot to)
{
    for (size_t i = 0; i < path->count; i++) {
        Spot spot = angle != 0 ? spot_turned(path->steps[i].to, angle) : path->steps[i].to;
        path->steps[i].to = (Spot){spot.x + to.x, spot.y + to.y};
    }
}
