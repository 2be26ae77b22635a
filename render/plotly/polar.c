#include "plotly/colors.h"
#include "plotly/ranges.h"
#include "render/plotly/ink.h"
#include "render/plotly/rich_text.h"
#include "render/plotly/traces/traces.h"

/* The radial axis's ends are distances from the centre, which the angular axis's ends hold. */
typedef struct Dial {
    const FigPolar *polar;
    AxisView *radial;
    AxisView *angular;
    Spot centre;
} Dial;

static Dial dial_of(const Plotter *plotter, const FigPolar *polar)
{
    AxisView *angular = plotter_axis(plotter, polar->angular);
    return (Dial){
        polar, plotter_axis(plotter, polar->radial), angular, {angular->ends[0], angular->ends[1]}};
}

static bool is_whole(const FigPolar *polar)
{
    return polar->sector[1] - polar->sector[0] >= 360;
}

/* Degrees, anticlockwise from the right. */
static double bearing_of(const FigPolar *polar, double angle)
{
    double degrees = polar->angular->type == FIG_CATEGORY ? angle * 360 / polar->period : angle;
    return polar->rotation + (polar->clockwise ? -degrees : degrees);
}

static bool in_sector(const FigPolar *polar, double bearing)
{
    double past = fmod(fmod(bearing - polar->sector[0] + 1e-6, 360) + 360, 360);
    return past <= polar->sector[1] - polar->sector[0] + 2e-6;
}

static Spot spot_at(Spot centre, double distance, double bearing)
{
    return (Spot){centre.x + distance * cos(bearing * M_PI / 180),
                  centre.y - distance * sin(bearing * M_PI / 180)};
}

Spot polar_spot(const Plotter *plotter, const FigPolar *polar, double radius, double angle)
{
    Dial dial = dial_of(plotter, polar);
    double distance = datum_place(dial.radial, radius);
    return spot_at(dial.centre, distance < 0 ? 0 : distance, bearing_of(polar, angle));
}

/* The largest sector that fits the domain. */
static void fit_dial(Plotter *plotter, const FigPolar *polar)
{
    Spot low = {0, 0};
    Spot high = {0, 0};
    const double bearings[] = {polar->sector[0], polar->sector[1], 0, 90, 180, 270};
    for (size_t i = 0; i < PR_COUNT(bearings); i++) {
        Spot spot = spot_at((Spot){0, 0}, in_sector(polar, bearings[i]), bearings[i]);
        low = (Spot){fmin(low.x, spot.x), fmin(low.y, spot.y)};
        high = (Spot){fmax(high.x, spot.x), fmax(high.y, spot.y)};
    }
    Rect box = domain_rect(plotter, polar->domain);
    double radius = fmin(fmin(box.width / (high.x - low.x), box.height / (high.y - low.y)), 1e5);
    Dial dial = dial_of(plotter, polar);
    dial.angular->ends[0] = box.x + box.width / 2 - radius * (low.x + high.x) / 2;
    dial.angular->ends[1] = box.y + box.height / 2 - radius * (low.y + high.y) / 2;
    dial.radial->ends[0] = radius * polar->hole;
    dial.radial->ends[1] = radius;
    PrArena *arena = &plotter->scene->arena;
    fig_range(polar->radial, &polar->radial->extremes, axis_length(dial.radial),
              dial.radial->range);
    dial.radial->ticks =
        fig_ticks(polar->radial, dial.radial->range, axis_length(dial.radial), arena);
    bool is_named = polar->angular->type == FIG_CATEGORY;
    double start = is_named || is_whole(polar) ? 0
                   : polar->clockwise          ? polar->rotation - polar->sector[1]
                                               : polar->sector[0] - polar->rotation;
    const double range[] = {start,
                            is_named ? polar->period : start + polar->sector[1] - polar->sector[0]};
    dial.angular->ticks = fig_ticks(polar->angular, range, 2 * M_PI * radius, arena);
}

static void trace_ring(Path *path, Dial dial, double distance, bool backwards)
{
    const FigPolar *polar = dial.polar;
    if (polar->polygonal && is_whole(polar)) {
        for (size_t i = 0;
             i <= dial.angular->ticks.major_count && dial.angular->ticks.major_count > 0; i++) {
            double at = dial.angular->ticks.major[i % dial.angular->ticks.major_count].at;
            path_line(path, spot_at(dial.centre, distance, bearing_of(polar, at)));
        }
        return;
    }
    path_arc(path, dial.centre, (Spot){distance, distance}, -polar->sector[backwards] * M_PI / 180,
             -polar->sector[!backwards] * M_PI / 180);
}

static Path trace_face(Dial dial)
{
    Path path = {0};
    trace_ring(&path, dial, dial.radial->ends[1], false);
    if (is_whole(dial.polar)) {
        path_close(&path);
    }
    trace_ring(&path, dial, dial.radial->ends[0], true);
    path_close(&path);
    return path;
}

static void draw_spoke(Plotter *plotter, Dial dial, double bearing, double from, double to,
                       FigLine line)
{
    Outline outline = {.stroke = ink_stroke(line)};
    path_move(&outline.path, spot_at(dial.centre, from, bearing));
    path_line(&outline.path, spot_at(dial.centre, to, bearing));
    ink_outline(plotter, outline);
}

static void draw_web(Plotter *plotter, Dial dial)
{
    const FigPolar *polar = dial.polar;
    for (size_t i = 0; polar->angular->visible && i < dial.angular->ticks.major_count; i++) {
        double bearing = bearing_of(polar, dial.angular->ticks.major[i].at);
        if (in_sector(polar, bearing)) {
            draw_spoke(plotter, dial, bearing, dial.radial->ends[0], dial.radial->ends[1],
                       polar->angular->major.grid);
        }
    }
    for (size_t i = 0; polar->radial->visible && i < dial.radial->ticks.major_count; i++) {
        Outline ring = {.stroke = ink_stroke(polar->radial->major.grid)};
        trace_ring(&ring.path, dial, position_place(dial.radial, dial.radial->ticks.major[i].at),
                   false);
        ink_outline(plotter, ring);
    }
}

static void draw_angular_axis(Plotter *plotter, Dial dial)
{
    const FigAxis *axis = dial.polar->angular;
    double radius = dial.radial->ends[1];
    Outline rim = {trace_face(dial), .stroke = ink_stroke(axis->line)};
    ink_outline(plotter, rim);
    for (size_t i = 0; i < dial.angular->ticks.major_count; i++) {
        const FigTick *tick = &dial.angular->ticks.major[i];
        double bearing = bearing_of(dial.polar, tick->at);
        if (!in_sector(dial.polar, bearing)) {
            continue;
        }
        draw_spoke(plotter, dial, bearing, radius, radius + axis->major.length, axis->major.line);
        RichText text =
            rich_set(plotter, axis->labels.shown ? tick->text : NULL, axis->labels.font);
        Spot out = spot_at((Spot){0, 0}, 1, bearing);
        Spot pivot = spot_at(dial.centre,
                             radius + fmax(axis->major.length, 0) + 0.2 * text.size + 1, bearing);
        pivot.y += out.y * (text.size + rich_drop(&text)) / 2;
        rich_draw(plotter, &text,
                  (RichPlace){pivot,
                              {0, RICH_MIDDLE * text.size - rich_drop(&text) / 2},
                              fabs(out.x) < 0.1 ? 0.5 : out.x < 0,
                              .angle = isnan(axis->labels.angle) ? 0 : axis->labels.angle});
    }
}

/* It is drawn as an x axis would be, and turned about the centre. */
static void draw_radial_axis(Plotter *plotter, Dial dial)
{
    const FigAxis *axis = dial.polar->radial;
    double bearing = dial.polar->radial_angle;
    bool points_left = cos(bearing * M_PI / 180) < -1e-9;
    double out = axis->far_side ? -1 : 1;
    draw_spoke(plotter, dial, bearing, dial.radial->ends[0], dial.radial->ends[1], axis->line);
    double turn = (points_left ? 180 : 0) - bearing;
    for (size_t i = 0; i < dial.radial->ticks.major_count; i++) {
        const FigTick *tick = &dial.radial->ticks.major[i];
        Dial from_tick = {.centre =
                              spot_at(dial.centre, position_place(dial.radial, tick->at), bearing)};
        draw_spoke(plotter, from_tick, bearing - 90 * out, 0, axis->major.length, axis->major.line);
        FigFont font = axis->labels.font;
        font.size *= tick->text_scale;
        RichText text = rich_set(plotter, axis->labels.shown ? tick->text : NULL, font);
        double own = isnan(axis->labels.angle) ? 0 : axis->labels.angle;
        double distance = fmax(axis->major.length, 0) + 0.2 * font.size + 0.5 +
                          (own == 0 ? 0.65 * text.size : text.width / 2);
        Spot centre = spot_at(from_tick.centre, distance, bearing - 90 * out);
        rich_draw(plotter, &text, rich_centred(&text, centre, own == 0 ? turn : own - bearing, 1));
    }
    RichText title = rich_set(plotter, axis->title.text, axis->title.font);
    Spot middle = spot_at(dial.centre, (dial.radial->ends[0] + dial.radial->ends[1]) / 2, bearing);
    double distance = fmax(axis->major.length, 0) + 1.4 * axis->labels.font.size + title.height / 2;
    rich_draw(plotter, &title,
              rich_centred(&title, spot_at(middle, distance, bearing - 90 * out), turn, 1));
}

static void draw_axes(Plotter *plotter, Dial dial, bool below_traces)
{
    if (dial.polar->angular->visible && dial.polar->angular->below_traces == below_traces) {
        draw_angular_axis(plotter, dial);
    }
    if (dial.polar->radial->visible && dial.polar->radial->below_traces == below_traces) {
        draw_radial_axis(plotter, dial);
    }
}

void draw_polar(Plotter *plotter, const FigPolar *polar)
{
    fit_dial(plotter, polar);
    Dial dial = dial_of(plotter, polar);
    ink_outline(plotter, (Outline){trace_face(dial), polar->background, .even_odd = true});
    draw_web(plotter, dial);
    draw_axes(plotter, dial, true);
    plotter->clip = keep_path(plotter, trace_face(dial));
    draw_traces(plotter, polar->radial, polar->angular);
    plotter->clip = NULL;
    draw_axes(plotter, dial, false);
}

bool polar_holds(const Plotter *plotter, const FigPolar *polar, double radius, double angle)
{
    const AxisView *radial = plotter_axis(plotter, polar->radial);
    double distance = datum_place(radial, radius);
    return distance >= radial->ends[0] - 1e-6 && distance <= radial->ends[1] + 1e-6 &&
           in_sector(polar, bearing_of(polar, angle));
}
