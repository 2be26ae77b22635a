#include "render/plotly/traces/lines.h"

static double coordinate(Spot spot, bool vertical)
{
    return vertical ? spot.y : spot.x;
}

static void thin_along(Spots *spots, bool vertical, double resolution)
{
    Spot *items = spots->items;
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < spots->count; first = end) {
        double column = floor(coordinate(items[first], vertical) * resolution);
        size_t low = first;
        size_t high = first;
        for (end = first + 1;
             end < spots->count && floor(coordinate(items[end], vertical) * resolution) == column;
             end++) {
            low = coordinate(items[end], !vertical) < coordinate(items[low], !vertical) ? end : low;
            high =
                coordinate(items[end], !vertical) > coordinate(items[high], !vertical) ? end : high;
        }
        const size_t picks[] = {first, low < high ? low : high, low < high ? high : low, end - 1};
        for (size_t i = 0; i < PR_COUNT(picks); i++) {
            if (i == 0 || picks[i] != picks[i - 1]) {
                items[kept++] = items[picks[i]];
            }
        }
    }
    spots->count = kept;
}

void line_thin(Spots *spots, double resolution)
{
    thin_along(spots, false, resolution);
    thin_along(spots, true, resolution);
}

/* Keeps what is on the side of `limit` that `sign` points to, and the crossings. */
static Spots cut_at(Spots spots, bool vertical, double limit, double sign)
{
    Spots cut = {0};
    for (size_t i = 0; i < spots.count; i++) {
        Spot spot = spots.items[i];
        Spot before = spots.items[i > 0 ? i - 1 : 0];
        double depth = (coordinate(spot, vertical) - limit) * sign;
        double depth_before = (coordinate(before, vertical) - limit) * sign;
        if ((depth < 0) != (depth_before < 0)) {
            Spot inner = depth < 0 ? before : spot;
            Spot outer = depth < 0 ? spot : before;
            double share = fmax(depth, depth_before) / fabs(depth - depth_before);
            double across = coordinate(inner, !vertical) +
                            share * (coordinate(outer, !vertical) - coordinate(inner, !vertical));
            spots_add(&cut, spot_along(vertical, limit, across));
        }
        if (depth >= 0) {
            spots_add(&cut, spot);
        } else if (i == 0 || i + 1 == spots.count) {
            spots_add(&cut, spot_along(vertical, limit, coordinate(spot, !vertical)));
        }
    }
    free(spots.items);
    return cut;
}

Spots line_within(const Spot *spots, size_t count, Rect bounds)
{
    Spots line = {0};
    bool is_inside = true;
    for (size_t i = 0; i < count; i++) {
        spots_add(&line, spots[i]);
        is_inside &= rect_contains(bounds, (Rect){spots[i].x, spots[i].y, 0, 0});
    }
    if (is_inside) {
        return line;
    }
    line = cut_at(cut_at(line, false, bounds.x, 1), false, rect_right(bounds), -1);
    return cut_at(cut_at(line, true, bounds.y, 1), true, rect_bottom(bounds), -1);
}

Spots line_stepped(const Spot *spots, size_t count, FigLineShape shape)
{
    Spots line = {0};
    for (size_t i = 0; i < count; i++) {
        Spot from = spots[i > 0 ? i - 1 : 0];
        Spot to = spots[i];
        Spot middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
        if (i > 0 && (shape == FIG_STEP_HV || shape == FIG_STEP_VH)) {
            spots_add(&line, shape == FIG_STEP_HV ? (Spot){to.x, from.y} : (Spot){from.x, to.y});
        } else if (i > 0 && (shape == FIG_STEP_HVH || shape == FIG_STEP_VHV)) {
            spots_add(&line,
                      shape == FIG_STEP_HVH ? (Spot){middle.x, from.y} : (Spot){from.x, middle.y});
            spots_add(&line,
                      shape == FIG_STEP_HVH ? (Spot){middle.x, to.y} : (Spot){to.x, middle.y});
        }
        spots_add(&line, to);
    }
    return line;
}
