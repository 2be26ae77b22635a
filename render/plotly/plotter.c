#include "render/plotly/plotter.h"

double area_place(const Plotter *plotter, bool vertical, double share)
{
    Rect area = plotter->area;
    return vertical ? rect_bottom(area) - share * area.height : area.x + share * area.width;
}

double reference_place(const Plotter *plotter, FigReference reference, bool vertical, double at)
{
    if (reference.axis == NULL) {
        return area_place(plotter, vertical, at);
    }
    const AxisView *view = plotter_axis(plotter, reference.axis);
    return reference.in_domain ? view->ends[0] + at * (view->ends[1] - view->ends[0])
                               : position_place(view, at);
}

double anchor_place(const Plotter *plotter, FigAnchor anchor, bool vertical, double size)
{
    double whole = plotter->size[vertical] * (vertical ? 1 - anchor.at : anchor.at);
    return (anchor.in_container ? whole : area_place(plotter, vertical, anchor.at)) -
           anchor.part * size;
}

Rect axes_rect(const Plotter *plotter, const FigAxis *x, const FigAxis *y)
{
    const AxisView *across = plotter_axis(plotter, x);
    const AxisView *up = plotter_axis(plotter, y);
    return (Rect){across->ends[0], up->ends[1], axis_length(across), axis_length(up)};
}

Rect domain_rect(const Plotter *plotter, FigDomain domain)
{
    return (Rect){area_place(plotter, false, domain.x[0]), area_place(plotter, true, domain.y[1]),
                  plotter->area.width * (domain.x[1] - domain.x[0]),
                  plotter->area.height * (domain.y[1] - domain.y[0])};
}

void *plotter_allocate(Plotter *plotter, size_t count, size_t size)
{
    return arena_allocate(&plotter->scene->arena, count > 0 ? count : 1, size);
}
