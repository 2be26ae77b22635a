#include "render/plotly/ink.h"

#include "plotly/colors.h"
#include "text/text.h"

void spots_add(Spots *spots, Spot spot)
{
    spots->items = mem_append(spots->items, spots->count, sizeof spot);
    spots->items[spots->count++] = spot;
}

Color ink_color(const Plotter *plotter, Color color)
{
    return fig_color_faded(color, plotter->opacity);
}

Stroke ink_stroke(FigLine line)
{
    static const struct {
        const char *name;
        float units[4];
    } DASHES[] = {{"dot", {1, 1}},
                  {"dash", {3, 3}},
                  {"longdash", {5, 5}},
                  {"dashdot", {3, 1, 1, 1}},
                  {"longdashdot", {5, 2, 1, 2}}};
    Stroke stroke = {line.color, .width = line.width};
    for (size_t i = 0; i < PR_COUNT(DASHES); i++) {
        for (size_t j = 0; text_equal(DASHES[i].name, line.dash) && j < 4; j++) {
            stroke.dashes[j] = DASHES[i].units[j] * (float)fmax(line.width, 3);
        }
    }
    const char *rest = line.dash != NULL ? line.dash : "";
    for (size_t i = 0; i < STROKE_MAX_DASHES && pr_is_digit(*rest); i++) {
        char *end = NULL;
        stroke.dashes[i] = strtof(rest, &end);
        rest = end + strspn(end, "px%, ");
    }
    return stroke;
}

void ink_outline(Plotter *plotter, Outline outline)
{
    if (outline.path.count > 0 && !plotter->is_measuring) {
        outline.fill = ink_color(plotter, outline.fill);
        outline.hatch.color = ink_color(plotter, outline.hatch.color);
        outline.stroke.color = ink_color(plotter, outline.stroke.color);
        scene_draw(plotter->scene, LAYER_DATA,
                   (Drawing){DRAWING_OUTLINE, plotter->clip, .outline = outline});
    }
    path_release(&outline.path);
}

static void fill_box(Plotter *plotter, Rect box, Color color)
{
    if (color.alpha > 0 && box.width > 0 && box.height > 0 && !plotter->is_measuring) {
        scene_box(plotter->scene, LAYER_DATA, box, ink_color(plotter, color));
    }
}

void ink_rule(Plotter *plotter, Spot from, Spot to, FigLine line)
{
    if (line.width <= 0) {
        return;
    }
    Outline outline = {.stroke = ink_stroke(line)};
    if (outline.stroke.dashes[0] == 0 && plotter->clip == NULL &&
        (from.x == to.x || from.y == to.y)) {
        Spot half = from.x == to.x ? (Spot){line.width / 2, 0} : (Spot){0, line.width / 2};
        fill_box(plotter,
                 (Rect){fmin(from.x, to.x) - half.x, fmin(from.y, to.y) - half.y,
                        fabs(to.x - from.x) + 2 * half.x, fabs(to.y - from.y) + 2 * half.y},
                 line.color);
        return;
    }
    path_move(&outline.path, from);
    path_line(&outline.path, to);
    ink_outline(plotter, outline);
}

void ink_box(Plotter *plotter, Rect box, Color fill, FigLine border)
{
    Rect outer = rect_grown(box, border.width / 2);
    double width = border.width;
    fill_box(plotter, box, fill);
    fill_box(plotter, (Rect){outer.x, outer.y, outer.width, width}, border.color);
    fill_box(plotter, (Rect){outer.x, rect_bottom(outer) - width, outer.width, width},
             border.color);
    fill_box(plotter, (Rect){outer.x, outer.y + width, width, box.height - width}, border.color);
    fill_box(plotter, (Rect){rect_right(outer) - width, outer.y + width, width, box.height - width},
             border.color);
}

void ink_pattern(Outline *outline, const FigPattern *pattern, size_t index)
{
    const char *shape = fig_text(&pattern->shapes, index);
    if (shape == NULL || shape[0] == '\0' || strchr("/\\x-|+.", shape[0]) == NULL) {
        return;
    }
    Color own = outline->fill;
    outline->fill = pattern->has_background ? fig_color(&pattern->background, index)
                    : pattern->overlays     ? own
                                            : FIG_CLEAR;
    Color color = pattern->has_foreground ? fig_color(&pattern->foreground, index)
                  : pattern->overlays     ? fig_color_contrasting(outline->fill)
                                          : own;
    outline->hatch = (Hatch){shape[0], fig_color_faded(color, pattern->opacity),
                             fig_number(&pattern->sizes, index),
                             clamp(fig_number(&pattern->solidities, index), 0, 1)};
}

const Path *keep_path(Plotter *plotter, Path path)
{
    Path *kept = plotter_allocate(plotter, 1, sizeof *kept);
    *kept = (Path){plotter_allocate(plotter, path.count, sizeof *path.steps), path.count};
    for (size_t i = 0; i < path.count; i++) {
        kept->steps[i] = path.steps[i];
    }
    path_release(&path);
    return kept;
}

Gradient *scale_gradient(Plotter *plotter, const FigColorScale *scale, Spot from, Spot to)
{
    GradientStop *stops = plotter_allocate(plotter, scale->stop_count, sizeof *stops);
    for (size_t i = 0; i < scale->stop_count; i++) {
        stops[i] = (GradientStop){scale->stops[i].share, ink_color(plotter, scale->stops[i].color)};
    }
    Gradient *gradient = plotter_allocate(plotter, 1, sizeof *gradient);
    *gradient = (Gradient){stops, scale->stop_count, from, .to = to};
    return gradient;
}

/* The control point of the curve that leaves `here` for `next`, having come from `before`. */
static Spot control_toward(Spot before, Spot here, Spot next, double smoothing)
{
    double back = sqrt(hypot(before.x - here.x, before.y - here.y));
    double ahead = sqrt(hypot(next.x - here.x, next.y - here.y));
    double weight = back > 0 ? smoothing / (3 * back * (back + ahead)) : 0;
    return (Spot){
        here.x + weight * (back * back * (next.x - here.x) - ahead * ahead * (before.x - here.x)),
        here.y + weight * (back * back * (next.y - here.y) - ahead * ahead * (before.y - here.y))};
}

void path_through(Path *path, const Spot *spots, size_t count, double smoothing, bool closed)
{
    bool is_curved = smoothing > 0 && count > 2;
    for (size_t i = 0; i < (is_curved ? 1 : count); i++) {
        path_line(path, spots[i]);
    }
    for (size_t i = 0; is_curved && i + !closed < count; i++) {
        Spot from = spots[i];
        Spot to = spots[(i + 1) % count];
        Spot first = control_toward(spots[(i + count - 1) % count], from, to, smoothing);
        Spot second = control_toward(spots[(i + 2) % count], to, from, smoothing);
        if (!closed && (i == 0 || i + 2 == count)) {
            path_quadratic(path, i == 0 ? second : first, to);
        } else {
            path_curve(path, first, second, to);
        }
    }
    if (closed) {
        path_close(path);
    }
}
