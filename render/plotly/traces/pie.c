#include "plotly/colors.h"
#include "render/plotly/ink.h"
#include "render/plotly/traces/traces.h"
#include "text/text.h"

/* Angles are radians, clockwise from the top. */
typedef struct Wedge {
    const FigSlice *slice;
    Spot centre; /* moved out if it is pulled */
    double middle;
    double half_angle;
    RichText text;
    RichPlace place;
    bool is_outside;
    double pushed; /* how far down its text was moved to clear others */
} Wedge;

typedef struct TextFit {
    double scale;
    double distance; /* in radii */
    double angle;
} TextFit;

static Spot spot_around(Spot centre, double distance, double angle)
{
    return (Spot){centre.x + distance * sin(angle), centre.y - distance * cos(angle)};
}

static double legible(double angle)
{
    return remainder(angle * 180 / M_PI, 180);
}

/* In the largest circle that the wedge holds. */
static TextFit fit_level(const FigPie *pie, const Wedge *wedge, double radius)
{
    bool is_disc = wedge->half_angle >= M_PI - 1e-9 && pie->hole == 0;
    double inscribed =
        is_disc ? 1 : fmin(1 / (1 + 1 / sin(fmin(wedge->half_angle, M_PI_2))), (1 - pie->hole) / 2);
    return (TextFit){2 * inscribed * radius / hypot(wedge->text.width, wedge->text.height),
                     1 - inscribed, 0};
}

/* `along` is the text's size in the direction of the radius. */
static TextFit fit_turned(const FigPie *pie, const Wedge *wedge, double radius, double along,
                          double across)
{
    double aspect = along / across;
    double slope = aspect + 1 / (2 * tan(fmin(wedge->half_angle, M_PI_2)));
    double ring = 1 - pie->hole;
    double half = fmin(1 / (sqrt(slope * slope + 0.5) + slope),
                       ring / (sqrt(aspect * aspect + ring / 2) + aspect));
    return (TextFit){2 * half * radius / across, cos(half) - half * aspect, 0};
}

static TextFit fit_text(const FigPie *pie, const Wedge *wedge, double radius)
{
    TextFit fits[] = {[FIG_TURN_NONE] = fit_level(pie, wedge, radius),
                      [FIG_TURN_RADIAL] =
                          fit_turned(pie, wedge, radius, wedge->text.width, wedge->text.height),
                      [FIG_TURN_TANGENTIAL] =
                          fit_turned(pie, wedge, radius, wedge->text.height, wedge->text.width)};
    fits[FIG_TURN_RADIAL].angle = legible(wedge->middle - M_PI_2);
    fits[FIG_TURN_TANGENTIAL].angle = legible(wedge->middle);
    size_t best = pie->text_turn != FIG_TURN_AUTO ? pie->text_turn : FIG_TURN_NONE;
    for (size_t i = FIG_TURN_RADIAL; pie->text_turn == FIG_TURN_AUTO && i < PR_COUNT(fits); i++) {
        best = fits[best].scale < 1 && fits[i].scale > fits[best].scale ? i : best;
    }
    return fits[best];
}

static void place_outside(Plotter *plotter, const FigPie *pie, Wedge *wedge, double radius)
{
    wedge->is_outside = true;
    wedge->text =
        rich_set(plotter, wedge->slice->text, fig_font(&pie->outside_font, wedge->slice->source));
    Spot rim = spot_around((Spot){0, 0}, radius, wedge->middle);
    double half = wedge->text.height / 2;
    Spot centre = {wedge->centre.x + rim.x + copysign(wedge->text.width / 2, rim.x) +
                       copysign(half, rim.x) / (1 + rim.y * rim.y / (rim.x * rim.x)),
                   wedge->centre.y + rim.y +
                       copysign(half, rim.y) / (1 + rim.x * rim.x / (rim.y * rim.y))};
    wedge->place = rich_centred(&wedge->text, centre, 0, 1);
}

static void place_text(Plotter *plotter, const FigPie *pie, Wedge *wedge, double radius)
{
    const char *position = fig_text(&pie->text_position, wedge->slice->source);
    FigFont font = fig_font(&pie->inside_font, wedge->slice->source);
    font.color =
        pie->inside_font.has_color ? font.color : fig_color_contrasting(wedge->slice->color);
    font.size = fmax(font.size, plotter->figure->least_text_size);
    wedge->text = rich_set(plotter, text_equal(position, "none") ? NULL : wedge->slice->text, font);
    if (wedge->text.width <= 0) {
        return;
    }
    TextFit fit = fit_text(pie, wedge, radius);
    if (text_equal(position, "outside") || (!text_equal(position, "inside") && fit.scale < 1)) {
        place_outside(plotter, pie, wedge, radius);
        return;
    }
    double scale = rich_uniform_scale(plotter, &wedge->text, fmin(fit.scale, 1));
    wedge->text.span_count = scale > 0 ? wedge->text.span_count : 0;
    wedge->place =
        rich_centred(&wedge->text, spot_around(wedge->centre, fit.distance * radius, wedge->middle),
                     fit.angle, scale);
}

static int compare_outwards(const void *first, const void *second)
{
    double a = fabs(cos((*(Wedge *const *)first)->middle));
    double b = fabs(cos((*(Wedge *const *)second)->middle));
    return (a > b) - (a < b);
}

/* On each side, from the middle up and down, each text moves clear of the one before. */
static void spread_texts(Wedge *wedges, size_t count)
{
    Wedge **order = mem_allocate(count + 1, sizeof(Wedge *));
    for (size_t i = 0; i < count; i++) {
        order[i] = &wedges[i];
    }
    qsort(order, count, sizeof(Wedge *), compare_outwards);
    double taken[2][2] = {{NAN, NAN}, {NAN, NAN}}; /* by side: from where down to where */
    for (size_t i = 0; i < count; i++) {
        Wedge *wedge = order[i];
        double *span = taken[sin(wedge->middle) > 0];
        double top = wedge->place.pivot.y - wedge->text.height / 2;
        double bottom = top + wedge->text.height;
        if (wedge->is_outside) {
            wedge->pushed =
                cos(wedge->middle) > 0 ? fmin(span[0] - bottom, 0) : fmax(span[1] - top, 0);
            wedge->place.pivot.y += wedge->pushed;
            span[0] = fmin(span[0], top + wedge->pushed);
            span[1] = fmax(span[1], bottom + wedge->pushed);
        }
    }
    free(order);
}

static void draw_wedge(Plotter *plotter, const FigPie *pie, const Wedge *wedge, double radius)
{
    size_t source = wedge->slice->source;
    Outline outline = {.fill = wedge->slice->color,
                       .even_odd = true,
                       .stroke = {fig_color(&pie->marker.line_color, source),
                                  .width = fig_number(&pie->marker.line_width, source)}};
    double from = wedge->middle - wedge->half_angle - M_PI_2;
    double to = from + 2 * wedge->half_angle;
    path_arc(&outline.path, wedge->centre, (Spot){radius, radius}, from, to);
    if (wedge->half_angle >= M_PI - 1e-9) {
        path_close(&outline.path);
    }
    path_arc(&outline.path, wedge->centre, (Spot){radius * pie->hole, radius * pie->hole}, to,
             from);
    path_close(&outline.path);
    ink_pattern(&outline, &pie->marker.pattern, source);
    ink_outline(plotter, outline);
}

static void draw_text(Plotter *plotter, const FigTrace *trace, const Wedge *wedge, double radius)
{
    rich_draw(plotter, &wedge->text, wedge->place);
    if (!wedge->is_outside) {
        return;
    }
    Rect box = rich_bounds(&wedge->text, wedge->place);
    if (fabs(wedge->pushed) > wedge->text.height / 4) {
        Spot rim = spot_around(wedge->centre, radius, wedge->middle);
        Outline leader = {
            .stroke = {trace->pie.outside_font.all.color, .width = fmin(2, wedge->text.size / 8)}};
        path_move(&leader.path, rim);
        path_line(&leader.path, (Spot){rim.x, wedge->place.pivot.y});
        path_line(&leader.path, (Spot){rim.x + copysign(wedge->text.height / 4, sin(wedge->middle)),
                                       wedge->place.pivot.y});
        ink_outline(plotter, leader);
    }
    if (trace->pie.pushes_margins) {
        Rect domain = domain_rect(plotter, trace->domain);
        push_margin(plotter, false, 0, trace->domain.x[0], domain.x - box.x - 7);
        push_margin(plotter, false, 1, trace->domain.x[1],
                    rect_right(box) - rect_right(domain) - 7);
        push_margin(plotter, true, 0, trace->domain.y[1], domain.y - box.y - 7);
        push_margin(plotter, true, 1, trace->domain.y[0],
                    rect_bottom(box) - rect_bottom(domain) - 7);
    }
}

static double pull_of(const FigPie *pie, const FigSlice *slice)
{
    return clamp(fig_number(&pie->pull, slice->source), 0, 1);
}

/* The largest slice starts at the top and runs clockwise, whichever way the others follow. */
static size_t cut_wedges(const FigPie *pie, Spot centre, double radius, Wedge *wedges)
{
    size_t count = 0;
    double angle = pie->rotation * M_PI / 180;
    for (const FigSlice *slice = pie->slices; slice < pie->slices + pie->count; slice++) {
        if (!slice->hidden) {
            double half = M_PI * slice->value / pie->total;
            angle += count == 0 && !pie->clockwise ? 2 * half : 0;
            double middle = angle + (pie->clockwise ? half : -half);
            angle = 2 * middle - angle;
            wedges[count++] =
                (Wedge){slice, spot_around(centre, radius * pull_of(pie, slice), middle), middle,
                        .half_angle = half};
        }
    }
    return count;
}

static void draw_title(Plotter *plotter, const FigPie *pie, const RichText *title, Spot centre,
                       double radius, double reach)
{
    const char *position = pie->title_position;
    if (strstr(position, "middle") != NULL) {
        double scale = fmin(1, 2 * radius * pie->hole / hypot(title->width, title->height));
        rich_draw(plotter, title, rich_centred(title, centre, 0, scale));
        return;
    }
    int across = (strstr(position, "right") != NULL) - (strstr(position, "left") != NULL);
    centre.x += across * (reach - title->width / 2);
    centre.y += (reach + title->height / 2) * (strstr(position, "bottom") != NULL ? 1 : -1);
    rich_draw(plotter, title, rich_centred(title, centre, 0, 1));
}

void draw_pie(Plotter *plotter, const FigTrace *trace)
{
    const FigPie *pie = &trace->pie;
    Rect box = domain_rect(plotter, trace->domain);
    RichText title = rich_set(plotter, pie->title.text, pie->title.font);
    double taken =
        strstr(pie->title_position, "middle") != NULL ? 0 : fmin(title.height, box.height / 2);
    box.y += strstr(pie->title_position, "bottom") != NULL ? 0 : taken;
    box.height -= taken;
    double most_pull = 0;
    for (size_t i = 0; i < pie->count; i++) {
        most_pull = fmax(most_pull, pull_of(pie, &pie->slices[i]));
    }
    double radius = pie->size * fmin(box.width, box.height) / 2 / (1 + most_pull);
    Spot centre = {box.x + box.width / 2, box.y + box.height / 2};
    Wedge *wedges = plotter_allocate(plotter, pie->count, sizeof *wedges);
    size_t count =
        pie->total > 0 && isfinite(pie->total) ? cut_wedges(pie, centre, radius, wedges) : 0;
    for (size_t i = 0; i < count; i++) {
        draw_wedge(plotter, pie, &wedges[i], radius);
        place_text(plotter, pie, &wedges[i], radius);
    }
    spread_texts(wedges, count);
    for (size_t i = 0; i < count; i++) {
        draw_text(plotter, trace, &wedges[i], radius);
    }
    draw_title(plotter, pie, &title, centre, radius, radius * (1 + most_pull));
}
