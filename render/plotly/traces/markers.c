#include "plotly/colors.h"
#include "render/plotly/ink.h"
#include "render/plotly/traces/symbols.h"
#include "render/plotly/traces/traces.h"

/* From this many on, markers that later ones hide are left out. */
enum { FEWEST_DENSE = 2000 };

/* Plain dots of one look, which the scene takes together. */
typedef struct Dots {
    Spots spots;
    Color color;
    double radius;
} Dots;

typedef struct MarkerRun {
    Plotter *plotter;
    const FigMarker *marker;
    const char *symbol_name;
    Symbol symbol;
    Dots dots;
    bool is_dense;
} MarkerRun;

static void flush_dots(MarkerRun *run)
{
    Dots *dots = &run->dots;
    scene_add(run->plotter->scene, (Shape){SHAPE_DOTS, LAYER_DATA, dots->color, dots->radius,
                                           .spots = dots->spots.items, .count = dots->spots.count});
    free(dots->spots.items);
    dots->spots = (Spots){0};
}

static void add_dot(MarkerRun *run, Spot spot, double radius, Color color)
{
    if (run->dots.radius != radius || memcmp(&run->dots.color, &color, sizeof color) != 0) {
        flush_dots(run);
        run->dots = (Dots){.color = color, .radius = radius};
    }
    spots_add(&run->dots.spots, spot);
}

static const Gradient *marker_gradient(MarkerRun *run, size_t index, Spot spot, double radius,
                                       Color color)
{
    const char *type = fig_text(&run->marker->gradient, index);
    if (type == NULL || strchr("rhv", type[0]) == NULL || type[0] == '\0') {
        return NULL;
    }
    FigColorStop stops[] = {{0, fig_color(&run->marker->gradient_color, index)}, {1, color}};
    Spot reach = type[0] == 'v' ? (Spot){0, -radius} : (Spot){-radius, 0};
    Spot from = type[0] == 'r' ? spot : (Spot){spot.x - reach.x, spot.y - reach.y};
    Gradient *gradient = scale_gradient(run->plotter, &(FigColorScale){stops, .stop_count = 2},
                                        from, (Spot){spot.x + reach.x, spot.y + reach.y});
    gradient->radial = type[0] == 'r';
    return gradient;
}

static void draw_marker(MarkerRun *run, size_t index, Spot spot, double turn)
{
    const FigMarker *marker = run->marker;
    const char *name = fig_text(&marker->symbol, index);
    if (name != run->symbol_name) {
        run->symbol = symbol_named(run->symbol_name = name);
    }
    double radius = fig_number(&marker->radius, index);
    double opacity = fig_number(&marker->opacity, index);
    Color color = fig_color_faded(fig_color(&marker->color, index), opacity);
    Outline outline = {.fill = color,
                       .gradient = marker_gradient(run, index, spot, radius, color),
                       .stroke = {fig_color_faded(fig_color(&marker->line_color, index), opacity),
                                  .width = fmin(fig_number(&marker->line_width, index), 1e3)}};
    if (run->symbol.open) {
        outline = (Outline){
            .stroke = {color, .width = outline.stroke.width > 0 ? outline.stroke.width : 1}};
    }
    bool is_disc =
        run->symbol.number == 0 && !run->symbol.open && outline.gradient == NULL && radius >= 1;
    if (is_disc && (outline.stroke.width <= 0 || (run->is_dense && color.alpha == UINT8_MAX))) {
        if (outline.stroke.width > 0) {
            add_dot(run, spot, radius + outline.stroke.width / 2,
                    ink_color(run->plotter, outline.stroke.color));
        }
        add_dot(run, spot, radius - fmax(outline.stroke.width, 0) / 2,
                ink_color(run->plotter, color));
    } else if (radius > 0) {
        flush_dots(run);
        outline.fill = outline.gradient != NULL ? FIG_CLEAR : outline.fill;
        outline.path = symbol_path(run->symbol, radius);
        path_place(&outline.path, turn + fig_number(&marker->angle, index) * M_PI / 180, spot);
        ink_outline(run->plotter, outline);
    }
}

/* The largest markers on one device pixel so far, and how opaque they are together. */
typedef struct Cover {
    float opacity;
    float radius;
} Cover;

/* From the front to the back, finds the markers that others on the same pixel have not yet hidden.
 * So a lone point always shows, and a crowd costs no more than its area. */
static bool *find_hidden(const Plotter *plotter, const FigMarker *marker, const Spot *spots,
                         const size_t *sources, size_t count)
{
    double resolution = fmin(plotter->resolution, 4096 / fmax(plotter->size[0], plotter->size[1]));
    size_t width = (size_t)(plotter->size[0] * resolution) + 1;
    Cover *covers =
        mem_allocate(width * ((size_t)(plotter->size[1] * resolution) + 1), sizeof *covers);
    bool *hidden = mem_allocate(count, sizeof *hidden);
    Rect picture = {0, 0, plotter->size[0], plotter->size[1]};
    for (size_t i = count; i-- > 0;) {
        size_t index = sources != NULL ? sources[i] : i;
        if (index == PR_NOT_FOUND ||
            !rect_contains(picture, (Rect){spots[i].x, spots[i].y, 0, 0})) {
            continue;
        }
        Cover *cover =
            &covers[(size_t)(spots[i].y * resolution) * width + (size_t)(spots[i].x * resolution)];
        float radius = (float)fig_number(&marker->radius, index);
        hidden[i] = cover->opacity > 0.99F && radius <= cover->radius;
        if (!hidden[i]) {
            double alpha = fig_color(&marker->color, index).alpha / 255.0 *
                           fig_number(&marker->opacity, index) * plotter->opacity;
            *cover = radius > cover->radius ? (Cover){0, radius} : *cover;
            cover->opacity += radius == cover->radius ? (1 - cover->opacity) * (float)alpha : 0;
        }
    }
    free(covers);
    return hidden;
}

void draw_markers(Plotter *plotter, const FigMarker *marker, const Spot *spots,
                  const size_t *sources, size_t count)
{
    MarkerRun run = {plotter, marker, .is_dense = count >= FEWEST_DENSE};
    bool *hidden = run.is_dense ? find_hidden(plotter, marker, spots, sources, count) : NULL;
    Rect bounds = plotter->scene->clip.width > 0 ? plotter->scene->clip
                                                 : (Rect){0, 0, plotter->size[0], plotter->size[1]};
    for (size_t i = 0; i < count; i++) {
        size_t index = sources != NULL ? sources[i] : i;
        double reach = 2 * fig_number(&marker->radius, index) + 10;
        if (index == PR_NOT_FOUND || (hidden != NULL && hidden[i]) ||
            (marker->follows_line && i == 0 && count > 1) ||
            !rect_contains(rect_grown(bounds, reach), (Rect){spots[i].x, spots[i].y, 0, 0})) {
            continue;
        }
        double turn = marker->follows_line && i > 0
                          ? atan2(spots[i].x - spots[i - 1].x, spots[i - 1].y - spots[i].y)
                          : 0;
        draw_marker(&run, index, spots[i], isnan(turn) ? 0 : turn);
    }
    flush_dots(&run);
    free(hidden);
}
