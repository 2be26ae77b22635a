/* The grid, line, ticks and title of an x or y axis. */
#include "render/plotly/axis.h"

#include "render/plotly/ink.h"

size_t tick_mark_count(const AxisView *view)
{
    return view->ticks.major_count + (view->axis->ticks_between && view->ticks.major_count > 0);
}

double tick_mark_position(const AxisView *view, size_t index)
{
    const FigTicks *ticks = &view->ticks;
    if (!view->axis->ticks_between && index < ticks->major_count) {
        return ticks->major[index].at;
    }
    double half = view->range[0] < view->range[1] ? 0.5 : -0.5;
    return index < ticks->major_count ? ticks->major[index].at - half
                                      : ticks->major[index - 1].at + half;
}

/* A line across the axis at a position, unless that is within `inset` pixels of an end or past it.
 */
static void draw_across(Plotter *plotter, const AxisView *view, double position, double inset,
                        Range across, FigLine line)
{
    double place = position_place(view, position);
    if (fabs(place - (view->ends[0] + view->ends[1]) / 2) <= axis_length(view) / 2 - inset) {
        bool vertical = view->axis->vertical;
        ink_rule(plotter, spot_along(vertical, place, across.low),
                 spot_along(vertical, place, across.high), line);
    }
}

/* Not where the line of the other axis hides it. */
static bool shows_zero_line(const AxisView *view, const FigAxis *other)
{
    const FigAxis *axis = view->axis;
    if (axis->zero_line.width <= 0 || axis->type != FIG_LINEAR ||
        view->range[0] * view->range[1] > 0) {
        return false;
    }
    double place = position_place(view, 0);
    bool is_hidden =
        fabs(place - view->ends[other->far_side]) < 1 ||
        (other->mirror != FIG_MIRROR_NONE && fabs(place - view->ends[!other->far_side]) < 1);
    return !(is_hidden && other->line.width > 0 && other->visible);
}

void draw_grid(Plotter *plotter, const FigPlot *plot)
{
    enum { MINOR, MAJOR, ZERO };
    for (int step = 0; step < 2 * (ZERO + 1); step++) {
        const AxisView *view = plotter_axis(plotter, plot->axes[step % 2]);
        const AxisView *other = plotter_axis(plotter, plot->axes[1 - step % 2]);
        const FigAxis *axis = view->axis;
        Range across = {other->ends[0], other->ends[1]};
        bool has_zero = shows_zero_line(view, other->axis);
        for (size_t i = 0; axis->visible && step / 2 == MINOR && i < view->ticks.minor_count; i++) {
            draw_across(plotter, view, view->ticks.minor[i], 1, across, axis->minor.grid);
        }
        for (size_t i = 0; axis->visible && step / 2 == MAJOR && i < tick_mark_count(view); i++) {
            if (!has_zero || tick_mark_position(view, i) != 0) {
                draw_across(plotter, view, tick_mark_position(view, i), 1, across,
                            axis->major.grid);
            }
        }
        if (axis->visible && step / 2 == ZERO && has_zero) {
            draw_across(plotter, view, 0, -0.01, across, axis->zero_line);
        }
    }
}

static void draw_tick(Plotter *plotter, AxisLine line, double position, const FigTickRule *rule)
{
    double start = line.place + line.out * copysign(line.width / 2, rule->length);
    if (rule->length != 0) {
        double inset = rule->length < 0 ? 1 : -0.1;
        draw_across(plotter, line.view, position, inset,
                    (Range){start, start + line.out * rule->length}, rule->line);
    }
}

void draw_ticks(Plotter *plotter, AxisLine line)
{
    const AxisView *view = line.view;
    for (size_t i = 0; i < tick_mark_count(view); i++) {
        draw_tick(plotter, line, tick_mark_position(view, i), &view->axis->major);
    }
    for (size_t i = 0; i < view->ticks.minor_count; i++) {
        draw_tick(plotter, line, view->ticks.minor[i], &view->axis->minor);
    }
}

/* Of the side that the axis stands on, as a share of the area. */
static double side_share(const Plotter *plotter, const FigAxis *axis, bool far_side)
{
    return axis->anchor != NULL ? plotter_axis(plotter, axis->anchor)->domain[far_side]
                                : axis->position;
}

static AxisLine line_at(Plotter *plotter, const FigAxis *axis, bool far_side)
{
    AxisView *view = plotter_axis(plotter, axis);
    AxisLine line = {
        view, area_place(plotter, !axis->vertical, side_share(plotter, axis, far_side)),
        axis->vertical == far_side ? 1 : -1, axis->line.width > 0 ? axis->line.width : 1};
    line.place +=
        line.out * (plotter->figure->axis_padding + line.width / 2) + axis->shift + view->shift;
    return line;
}

static void draw_line(Plotter *plotter, AxisLine line)
{
    const FigAxis *axis = line.view->axis;
    /* The x axis fills the corner between itself and a y axis that has a line. */
    const FigAxis *anchor = axis->anchor;
    double corner =
        anchor != NULL && anchor->line.width > 0 && !axis->vertical ? anchor->line.width : 0;
    double padding = anchor != NULL ? plotter->figure->axis_padding : 0;
    Range along = range_between(line.view->ends[0], line.view->ends[1]);
    bool has_both = anchor != NULL && anchor->mirror != FIG_MIRROR_NONE;
    along.low -= padding + (has_both || (anchor != NULL && !anchor->far_side) ? corner : 0);
    along.high += padding + (has_both || (anchor != NULL && anchor->far_side) ? corner : 0);
    ink_rule(plotter, spot_along(axis->vertical, along.low, line.place),
             spot_along(axis->vertical, along.high, line.place), axis->line);
}

/* From the line to the first baseline. Titles on the left and at the top have their feet inwards.
 */
static double title_distance(AxisLine line, const RichText *text, double depth)
{
    const FigAxis *axis = line.view->axis;
    bool feet_inwards = line.out < 0;
    double near_half = feet_inwards ? text->height - text->ascent : text->ascent;
    if (!isnan(axis->title_standoff)) {
        return depth + axis->title_standoff +
               (feet_inwards ? 0.3 * text->size + rich_drop(text) : 0.7 * text->size);
    }
    double labels = !axis->labels.shown ? 0 : axis->vertical ? 0.5 : 1;
    double usual = 10 + line.width - 1 + text->size * (1.5 + labels + (feet_inwards ? 0 : 0.5));
    return fmax(usual - line.width / 2, depth + 2 + near_half);
}

/* Returns the room that it wants beyond the labels. */
static double draw_title(Plotter *plotter, AxisLine line, double depth)
{
    const FigAxis *axis = line.view->axis;
    if (axis->title.text == NULL) {
        return 0;
    }
    RichText text = rich_set(plotter, axis->title.text, axis->title.font);
    double baseline = line.place + line.out * title_distance(line, &text, depth);
    baseline =
        clamp(baseline, text.ascent, plotter->size[!axis->vertical] - (text.height - text.ascent));
    Spot pivot =
        spot_along(axis->vertical, (line.view->ends[0] + line.view->ends[1]) / 2, baseline);
    rich_draw(plotter, &text, (RichPlace){pivot, .align = 0.5, .angle = axis->vertical ? -90 : 0});
    if (!isnan(axis->title_standoff)) {
        return axis->title_standoff + 0.7 * text.size + rich_drop(&text);
    }
    return text.line_count > 1 ? rich_drop(&text) + RICH_LINE_HEIGHT * text.size : text.size;
}

static void push_for_axis(Plotter *plotter, AxisLine line, LabelReach reach)
{
    const AxisView *view = line.view;
    bool vertical = view->axis->vertical;
    Range own = range_between(view->ends[0], view->ends[1]);
    double shifted = (view->shift + view->axis->shift) * line.out;
    push_margin(plotter, !vertical, line.out > 0,
                side_share(plotter, view->axis, view->axis->far_side), reach.depth + shifted);
    if (reach.along.low < own.low) {
        push_margin(plotter, vertical, 0, view->domain[vertical], own.low - reach.along.low);
    }
    if (reach.along.high > own.high) {
        push_margin(plotter, vertical, 1, view->domain[!vertical], reach.along.high - own.high);
    }
}

/* Axes that shift themselves stand clear of this one. */
static void make_way(Plotter *plotter, AxisLine line, double depth)
{
    const FigAxis *axis = line.view->axis;
    for (size_t i = axis->index + 1; i < plotter->figure->axis_count; i++) {
        const FigAxis *other = plotter->figure->axes[i];
        if (other->shifts_itself && axis->vertical && other->far_side == axis->far_side &&
            other->overlaid == (axis->overlaid != NULL ? axis->overlaid : axis)) {
            plotter->axes[i].shift = line.view->shift + axis->shift + line.out * (depth + 13);
        }
    }
}

void draw_axis(Plotter *plotter, const FigAxis *axis)
{
    if (!axis->visible) {
        return;
    }
    AxisLine line = line_at(plotter, axis, axis->far_side);
    draw_line(plotter, line);
    draw_ticks(plotter, line);
    if (axis->mirror != FIG_MIRROR_NONE && axis->anchor != NULL) {
        AxisLine mirror = line_at(plotter, axis, !axis->far_side);
        draw_line(plotter, mirror);
        if (axis->mirror == FIG_MIRROR_TICKS) {
            draw_ticks(plotter, mirror);
        }
    }
    LabelReach reach = draw_tick_labels(plotter, line);
    reach.depth = fmax(reach.depth, axis->major.length);
    reach.depth += draw_title(plotter, line, reach.depth);
    make_way(plotter, line, reach.depth);
    if (axis->pushes_margins) {
        push_for_axis(plotter, line, reach);
    }
}
