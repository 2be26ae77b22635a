#include "render/paint/drawing.h"

#include "base/memory.h"

/* cairo keeps device coordinates in 24 bits. */
static const double FARTHEST = 1e5;
static const double MITER_LIMIT = 4;
/* Finer dashes or hatching look solid, and would take for ever. */
static const double FINEST = 0.5;

static Spot within_reach(Spot spot)
{
    return (Spot){clamp(spot.x, -FARTHEST, FARTHEST), clamp(spot.y, -FARTHEST, FARTHEST)};
}

static void trace(cairo_t *canvas, const Path *path)
{
    cairo_new_path(canvas);
    for (size_t i = 0; i < path->count; i++) {
        Spot to = within_reach(path->steps[i].to);
        PathVerb verb = path->steps[i].verb;
        if (verb == PATH_MOVE) {
            cairo_move_to(canvas, to.x, to.y);
        } else if (verb == PATH_LINE) {
            cairo_line_to(canvas, to.x, to.y);
        } else if (verb == PATH_CURVE) {
            Spot first = within_reach(path->steps[i - 2].to);
            Spot second = within_reach(path->steps[i - 1].to);
            cairo_curve_to(canvas, first.x, first.y, second.x, second.y, to.x, to.y);
        } else if (verb == PATH_CLOSE) {
            cairo_close_path(canvas);
        }
    }
}

static void fill_gradient(cairo_t *canvas, const Gradient *gradient)
{
    Spot from = within_reach(gradient->from);
    Spot to = within_reach(gradient->to);
    cairo_pattern_t *pattern =
        gradient->radial ? cairo_pattern_create_radial(from.x, from.y, 0, from.x, from.y,
                                                       hypot(to.x - from.x, to.y - from.y))
                         : cairo_pattern_create_linear(from.x, from.y, to.x, to.y);
    for (size_t i = 0; i < gradient->count; i++) {
        Color color = gradient->stops[i].color;
        cairo_pattern_add_color_stop_rgba(pattern, gradient->stops[i].share, color.red / 255.0,
                                          color.green / 255.0, color.blue / 255.0,
                                          color.alpha / 255.0);
    }
    cairo_set_source(canvas, pattern);
    cairo_fill_preserve(canvas);
    cairo_pattern_destroy(pattern);
}

/* Parallel lines over `box`, on which x × normal.x + y × normal.y is a multiple of `period`. */
static void trace_stripes(cairo_t *canvas, Rect box, Spot normal, double period, double phase)
{
    double start = box.x * normal.x + box.y * normal.y;
    double low = start + fmin(0, box.height * normal.y);
    double high = start + box.width * normal.x + fmax(0, box.height * normal.y);
    for (long i = lround(low / period) - 1; i <= lround(high / period) + 1; i++) {
        double level = ((double)i + phase) * period;
        if (normal.y == 0) {
            cairo_move_to(canvas, level, box.y);
            cairo_line_to(canvas, level, rect_bottom(box));
        } else {
            cairo_move_to(canvas, box.x, (level - box.x * normal.x) / normal.y);
            cairo_line_to(canvas, rect_right(box), (level - rect_right(box) * normal.x) / normal.y);
        }
    }
}

/* Rows of dashes without length, whose round ends are the dots. */
static void stroke_dots(cairo_t *canvas, Rect box, double spacing, double solidity)
{
    double left = (floor(box.x / spacing) - 0.5) * spacing;
    trace_stripes(canvas, (Rect){left, box.y, box.width + 3 * spacing, box.height}, (Spot){0, 1},
                  spacing, 0.5);
    cairo_set_dash(canvas, (double[]){0, spacing}, 2, 0);
    cairo_set_line_cap(canvas, CAIRO_LINE_CAP_ROUND);
    double touching = M_PI / 4;
    cairo_set_line_width(
        canvas, spacing * (solidity < touching
                               ? sqrt(solidity / touching)
                               : 1 + (solidity - touching) / (1 - touching) * (M_SQRT2 - 1)));
    cairo_stroke(canvas);
}

static void stroke_stripes(cairo_t *canvas, Rect box, char shape, double spacing, double solidity)
{
    if (shape == '/' || shape == 'x') {
        trace_stripes(canvas, box, (Spot){1, 1}, spacing * M_SQRT2, 0);
    }
    if (shape == '\\' || shape == 'x') {
        trace_stripes(canvas, box, (Spot){1, -1}, spacing * M_SQRT2, 0);
    }
    if (shape == '|' || shape == '+') {
        trace_stripes(canvas, box, (Spot){1, 0}, spacing, 0.5);
    }
    if (shape == '-' || shape == '+') {
        trace_stripes(canvas, box, (Spot){0, 1}, spacing, 0.5);
    }
    bool crosses = shape == 'x' || shape == '+';
    cairo_set_line_width(canvas, spacing * (crosses ? 1 - sqrt(1 - solidity) : solidity));
    cairo_stroke(canvas);
}

static void fill_hatch(cairo_t *canvas, const Outline *outline)
{
    Hatch hatch = outline->hatch;
    double spacing = clamp(hatch.spacing, 4 * FINEST, FARTHEST / 100);
    Spot from;
    Spot to;
    cairo_save(canvas);
    cairo_clip(canvas);
    cairo_clip_extents(canvas, &from.x, &from.y, &to.x, &to.y);
    Rect box = rect_grown((Rect){from.x, from.y, to.x - from.x, to.y - from.y}, spacing);
    canvas_set_color(canvas, hatch.color);
    if (hatch.shape == '.') {
        stroke_dots(canvas, box, spacing, hatch.solidity);
    } else {
        stroke_stripes(canvas, box, hatch.shape, spacing, hatch.solidity);
    }
    cairo_restore(canvas);
    trace(canvas, &outline->path);
}

static void stroke_path(cairo_t *canvas, const Stroke *stroke)
{
    double dashes[STROKE_MAX_DASHES];
    int count = 0;
    for (; count < STROKE_MAX_DASHES && stroke->dashes[count] > 0; count++) {
        dashes[count] = clamp(stroke->dashes[count], FINEST, FARTHEST);
    }
    canvas_set_color(canvas, stroke->color);
    cairo_set_line_width(canvas, fmin(stroke->width, FARTHEST / 100));
    cairo_set_miter_limit(canvas, MITER_LIMIT);
    cairo_set_dash(canvas, dashes, count, 0);
    cairo_stroke(canvas);
}

static void paint_outline(cairo_t *canvas, const Outline *outline)
{
    trace(canvas, &outline->path);
    cairo_set_fill_rule(canvas,
                        outline->even_odd ? CAIRO_FILL_RULE_EVEN_ODD : CAIRO_FILL_RULE_WINDING);
    if (outline->fill.alpha > 0) {
        canvas_set_color(canvas, outline->fill);
        cairo_fill_preserve(canvas);
    }
    if (outline->gradient != NULL) {
        fill_gradient(canvas, outline->gradient);
    }
    if (outline->hatch.shape != 0) {
        fill_hatch(canvas, outline);
    }
    if (outline->stroke.width > 0 && outline->stroke.color.alpha > 0) {
        stroke_path(canvas, &outline->stroke);
    }
    cairo_new_path(canvas);
}

static void paint_lettering(cairo_t *canvas, const Lettering *lettering)
{
    Spot origin = within_reach(lettering->origin);
    cairo_translate(canvas, origin.x, origin.y);
    cairo_rotate(canvas, isfinite(lettering->angle) ? lettering->angle : 0);
    canvas_text(canvas, (Spot){0, -font_baseline(lettering->font)}, ALIGN_LEFT, lettering->font,
                lettering->color, lettering->text);
}

static uint32_t premultiplied(Color color)
{
    uint32_t alpha = color.alpha;
    return alpha << 24 | color.red * alpha / 255 << 16 | color.green * alpha / 255 << 8 |
           color.blue * alpha / 255;
}

static void paint_bitmap(cairo_t *canvas, const Bitmap *bitmap)
{
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, bitmap->width, bitmap->height);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);
    if (pixels == NULL) {
        mem_exhausted();
    }
    for (size_t i = 0; i < (size_t)bitmap->width * (size_t)bitmap->height; i++) {
        pixels[i] = premultiplied(bitmap->pixels[i]);
    }
    cairo_surface_mark_dirty(image);
    Rect box = bitmap->box;
    cairo_translate(canvas, box.x, box.y);
    cairo_scale(canvas, box.width / bitmap->width, box.height / bitmap->height);
    cairo_set_source_surface(canvas, image, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(canvas), CAIRO_EXTEND_PAD);
    cairo_pattern_set_filter(cairo_get_source(canvas),
                             bitmap->smooth ? CAIRO_FILTER_BILINEAR : CAIRO_FILTER_NEAREST);
    cairo_rectangle(canvas, 0, 0, bitmap->width, bitmap->height);
    cairo_fill(canvas);
    cairo_surface_destroy(image);
}

void drawing_paint(cairo_t *canvas, const Drawing *drawing)
{
    cairo_save(canvas);
    if (drawing->clip != NULL) {
        trace(canvas, drawing->clip);
        cairo_set_fill_rule(canvas, CAIRO_FILL_RULE_EVEN_ODD);
        cairo_clip(canvas);
    }
    switch (drawing->kind) {
    case DRAWING_OUTLINE:
        paint_outline(canvas, &drawing->outline);
        break;
    case DRAWING_LETTERING:
        paint_lettering(canvas, &drawing->lettering);
        break;
    case DRAWING_BITMAP:
        paint_bitmap(canvas, &drawing->bitmap);
        break;
    }
    cairo_restore(canvas);
}
