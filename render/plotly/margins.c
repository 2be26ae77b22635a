/* Margins grow until what stands beside the plots fits in the picture. */
#include "render/plotly/plotter.h"

void push_margin(Plotter *plotter, bool vertical, int end, double share, double size)
{
    const Fig *figure = plotter->figure;
    FigSides margins = figure->margins;
    double gap =
        fmin(fmin(fmin(margins.left, margins.right), fmin(margins.top, margins.bottom)), 12);
    Push push = {vertical ? 1 - share : share,
                 fmin(size, plotter->size[vertical] - figure->least_area[vertical]) + gap};
    Pushes *pushes = &plotter->pushes[vertical][end];
    for (Push *known = pushes->items; known < pushes->items + pushes->count; known++) {
        if (known->share == push.share) {
            known->size = fmax(known->size, push.size);
            return;
        }
    }
    pushes->items = mem_append(pushes->items, pushes->count, sizeof push);
    pushes->items[pushes->count++] = push;
}

void push_around(Plotter *plotter, FigAnchor anchor, bool vertical, double size)
{
    if (!anchor.in_container) {
        push_margin(plotter, vertical, 0, anchor.at, size * anchor.part);
        push_margin(plotter, vertical, 1, anchor.at, size * (1 - anchor.part));
        return;
    }
    double start = anchor_place(plotter, anchor, vertical, size);
    if (anchor.part == 0 || anchor.part == 1) {
        int end = start + size / 2 > plotter->size[vertical] / 2;
        double *reserved = &plotter->reserved[vertical][end];
        *reserved = fmax(*reserved, end == 0 ? start + size : plotter->size[vertical] - start);
    }
}

/* Of all pairs of a push at the start and one at the end, the pair that needs most. */
static void grow_margins(const Pushes pushes[2], double whole, double margins[2])
{
    const Push given[] = {{0, margins[0]}, {1, margins[1]}};
    for (size_t i = 0; i <= pushes[0].count; i++) {
        for (size_t j = 0; j <= pushes[1].count; j++) {
            Push first = i < pushes[0].count ? pushes[0].items[i] : given[0];
            Push last = j < pushes[1].count ? pushes[1].items[j] : given[1];
            double length = (whole - first.size - last.size) / (last.share - first.share);
            if (last.share > first.share && whole - length > margins[0] + margins[1]) {
                margins[0] = first.size - first.share * length;
                margins[1] = whole - length - margins[0];
            }
        }
    }
}

static void settle_dimension(Plotter *plotter, bool vertical, double margins[2])
{
    double whole = plotter->size[vertical];
    double given = margins[0] + margins[1];
    for (int end = 0; end < 2; end++) {
        margins[end] = given > whole - 1 ? floor(margins[end] * (whole - 1) / given) : margins[end];
    }
    double least = clamp(whole - given, 2, plotter->figure->least_area[vertical]);
    if (plotter->figure->margins_grow) {
        margins[0] = fmax(margins[0], plotter->reserved[vertical][0]);
        margins[1] = fmax(margins[1], plotter->reserved[vertical][1]);
        grow_margins(plotter->pushes[vertical], whole, margins);
    }
    double excess = fmax((margins[0] + margins[1]) / fmax(whole - least, 1), 1);
    for (int end = 0; end < 2; end++) {
        margins[end] = round(margins[end] / excess);
        free(plotter->pushes[vertical][end].items);
        plotter->pushes[vertical][end] = (Pushes){0};
        plotter->reserved[vertical][end] = 0;
    }
}

Rect settle_margins(Plotter *plotter)
{
    FigSides given = plotter->figure->margins;
    double across[] = {given.left, given.right};
    double down[] = {given.top, given.bottom};
    settle_dimension(plotter, false, across);
    settle_dimension(plotter, true, down);
    return (Rect){across[0], down[0], fmax(plotter->size[0] - across[0] - across[1], 1),
                  fmax(plotter->size[1] - down[0] - down[1], 1)};
}
