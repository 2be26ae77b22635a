/* The shapes of a figure's layout, and their labels. */
#include "render/plotly/ink.h"
#include "render/plotly/rich_text.h"
#include "render/plotly/traces/lines.h"

static Spot step_spot(const Plotter *plotter, const FigShape *shape, size_t index)
{
    double places[2];
    for (int d = 0; d < 2; d++) {
        double at = shape->steps[index].at[d];
        bool in_pixels = !isnan(shape->origin[d]);
        places[d] = reference_place(plotter, shape->references[d], d == 1,
                                    in_pixels ? shape->origin[d] : at) +
                    (!in_pixels ? 0
                     : d == 0   ? at
                                : -at);
    }
    return (Spot){places[0], places[1]};
}

static Rect box_between(Spot a, Spot b)
{
    return (Rect){fmin(a.x, b.x), fmin(a.y, b.y), fabs(b.x - a.x), fabs(b.y - a.y)};
}

static void trace_steps(const Plotter *plotter, const FigShape *shape, Path *path)
{
    for (size_t i = 0; i < shape->step_count; i++) {
        Spot to = step_spot(plotter, shape, i);
        char verb = shape->steps[i].verb;
        if (verb == 'M') {
            path_move(path, to);
        } else if (verb == 'L') {
            path_line(path, to);
        } else if (verb == 'Q') {
            path_quadratic(path, step_spot(plotter, shape, i - 1), to);
        } else if (verb == 'C') {
            path_curve(path, step_spot(plotter, shape, i - 2), step_spot(plotter, shape, i - 1),
                       to);
        } else if (verb == 'Z') {
            path_close(path);
        }
    }
}

/* A shape is cut off at the ends of the axes whose data it is placed by. */
static Rect clip_of(const Plotter *plotter, const FigShape *shape)
{
    double ends[2][2] = {{0, plotter->size[0]}, {0, plotter->size[1]}};
    for (int d = 0; d < 2; d++) {
        if (shape->references[d].axis != NULL && !shape->references[d].in_domain) {
            memcpy(ends[d], plotter_axis(plotter, shape->references[d].axis)->ends, sizeof ends[d]);
        }
    }
    return box_between((Spot){ends[0][0], ends[1][0]}, (Spot){ends[0][1], ends[1][1]});
}

static double named_share(const char *position, const char *low, const char *high)
{
    return strstr(position, low) != NULL ? 0 : strstr(position, high) != NULL ? 1 : 0.5;
}

static void draw_label(Plotter *plotter, const FigShape *shape, Spot from, Spot to)
{
    RichText text = rich_set(plotter, shape->label.text, shape->label.font);
    bool is_line = shape->kind == FIG_SHAPE_LINE;
    Rect box = box_between(from, to);
    double along = named_share(shape->label_position, "start", "end");
    Spot share = {named_share(shape->label_position, "left", "right"),
                  named_share(shape->label_position, "top", "bottom")};
    RichPlace place = {{box.x + share.x * box.width, box.y + share.y * box.height}, .angle = 0};
    if (is_line) {
        place.pivot = (Spot){from.x + along * (to.x - from.x), from.y + along * (to.y - from.y)};
        place.angle = from.x == to.x ? -90 : atan((to.y - from.y) / (to.x - from.x)) * 180 / M_PI;
        share = (Spot){(from.x != to.x ? from.x < to.x : from.y > to.y) ? along : 1 - along, 1};
    }
    place.angle = isnan(shape->label_angle) ? place.angle : shape->label_angle;
    place.align = isnan(shape->label_part[0]) ? share.x : shape->label_part[0];
    double part = isnan(shape->label_part[1]) ? share.y : shape->label_part[1];
    place.offset = (Spot){(1 - 2 * place.align) * shape->label_padding,
                          text.ascent - part * text.height + (1 - 2 * part) * shape->label_padding};
    rich_draw(plotter, &text, place);
}

static Rect bounds_of(const Plotter *plotter, const FigShape *shape)
{
    Spot low = step_spot(plotter, shape, 0);
    Spot high = low;
    for (size_t i = 1; i < shape->step_count; i++) {
        Spot spot = step_spot(plotter, shape, i);
        if (!isfinite(spot.x + spot.y)) {
            return (Rect){.x = NAN};
        }
        low = (Spot){fmin(low.x, spot.x), fmin(low.y, spot.y)};
        high = (Spot){fmax(high.x, spot.x), fmax(high.y, spot.y)};
    }
    return isnan(step_spot(plotter, shape, 0).x + step_spot(plotter, shape, 0).y)
               ? (Rect){.x = NAN}
               : box_between(low, high);
}

void draw_shape(Plotter *plotter, const FigShape *shape)
{
    Rect box = shape->step_count > 0 && !plotter->is_measuring ? bounds_of(plotter, shape)
                                                               : (Rect){.x = NAN};
    if (isnan(box.x)) {
        return;
    }
    Spot ends[] = {{box.x, box.y}, {rect_right(box), rect_bottom(box)}};
    Outline outline = {
        .fill = shape->fill, .stroke = ink_stroke(shape->line), .even_odd = shape->even_odd};
    plotter->scene->clip = clip_of(plotter, shape);
    plotter->opacity = shape->opacity;
    if (shape->kind == FIG_SHAPE_RECT) {
        path_rect(&outline.path, box);
    } else if (shape->kind == FIG_SHAPE_CIRCLE) {
        Spot radii = {box.width / 2, box.height / 2};
        path_ellipse(&outline.path, (Spot){box.x + radii.x, box.y + radii.y}, radii);
    } else if (shape->kind == FIG_SHAPE_LINE) {
        ends[0] = step_spot(plotter, shape, 0);
        ends[1] = step_spot(plotter, shape, 1);
        Spots line = line_within(ends, 2, rect_grown(plotter->scene->clip, 1000));
        path_through(&outline.path, line.items, line.count, 0, false);
        free(line.items);
    } else {
        trace_steps(plotter, shape, &outline.path);
    }
    ink_outline(plotter, outline);
    plotter->scene->clip = (Rect){0};
    draw_label(plotter, shape, ends[0], ends[1]);
    plotter->opacity = 1;
}
