/* The text in or beyond a bar. */
#include "plotly/colors.h"
#include "render/plotly/traces/traces.h"
#include "text/text.h"

static const double PADDING = 3;

/* How a text is turned and scaled, and how far its middle is beyond the bar's tip. */
typedef struct BarLabel {
    double angle;
    double scale;
    double beyond;
} BarLabel;

static Spot turned_size(const RichText *text, double angle)
{
    double along = fabs(cos(angle * M_PI / 180));
    double across = fabs(sin(angle * M_PI / 180));
    return (Spot){text->width * along + text->height * across,
                  text->width * across + text->height * along};
}

static bool fits_inside(const RichText *text, Rect box, bool horizontal)
{
    double width = box.width - 2 * PADDING;
    double height = box.height - 2 * PADDING;
    bool fits_shrunk = horizontal ? width >= text->width * height / text->height
                                  : height >= text->height * width / text->width;
    return (text->width <= width && text->height <= height) ||
           (text->width <= height && text->height <= width) || fits_shrunk;
}

static BarLabel fit_inside(Plotter *plotter, const FigTrace *trace, const RichText *text, Rect box)
{
    const FigBars *bars = &trace->bars;
    double padding = box.width > 2 * PADDING && box.height > 2 * PADDING ? PADDING : 0;
    Rect room = rect_grown(box, -padding);
    BarLabel label = {isnan(bars->text_angle) ? 0 : bars->text_angle, .scale = 1};
    bool fits_level = text->width <= room.width && text->height <= room.height;
    bool fits_upright = text->width <= room.height && text->height <= room.width;
    if (isnan(bars->text_angle) && !fits_level &&
        (fits_upright || (text->width < text->height) != (room.width < room.height))) {
        label.angle = 90;
    }
    Spot size = turned_size(text, label.angle);
    label.scale = rich_uniform_scale(
        plotter, text,
        bars->fits_inside ? fmin(1, fmin(room.width / size.x, room.height / size.y)) : 1);
    double slack =
        trace->horizontal ? room.width - size.x * label.scale : room.height - size.y * label.scale;
    label.beyond =
        -(trace->horizontal ? box.width : box.height) / 2 + (bars->text_anchor - 0.5) * slack;
    return label;
}

static BarLabel fit_outside(Plotter *plotter, const FigTrace *trace, const RichText *text, Rect box)
{
    double thickness = trace->horizontal ? box.height : box.width;
    BarLabel label = {.angle = isnan(trace->bars.text_angle) ? 0 : trace->bars.text_angle};
    Spot size = turned_size(text, label.angle);
    double fitting = fmin(1, thickness / (trace->horizontal ? size.y : size.x));
    label.scale = rich_uniform_scale(plotter, text, trace->bars.fits_outside ? fitting : 1);
    label.beyond = (thickness > 2 * PADDING ? PADDING : 0) +
                   label.scale * (trace->horizontal ? size.x : size.y) / 2;
    return label;
}

static Rect visible_part(Rect box, Rect plot)
{
    double left = clamp(box.x, plot.x, rect_right(plot));
    double top = clamp(box.y, plot.y, rect_bottom(plot));
    return (Rect){left, top, clamp(rect_right(box), left, rect_right(plot)) - left,
                  clamp(rect_bottom(box), top, rect_bottom(plot)) - top};
}

static RichText set_text(Plotter *plotter, const FigBars *bars, size_t index, bool inside)
{
    FigFont font = fig_font(inside ? &bars->inside_font : &bars->outside_font, index);
    if (inside && !bars->inside_font.has_color) {
        font.color = fig_color_contrasting(fig_color(&bars->marker.color, index));
    }
    font.size = fmax(font.size, plotter->figure->least_text_size);
    return rich_set(plotter, fig_text(&bars->text, index), font);
}

void draw_bar_text(Plotter *plotter, const FigTrace *trace, size_t index, Rect box, bool backwards)
{
    const FigBars *bars = &trace->bars;
    const char *position = fig_text(&bars->text_position, index);
    if (fig_text(&bars->text, index) == NULL || text_equal(position, "none")) {
        return;
    }
    Rect plot = plotter->scene->clip;
    box = visible_part(box, plot);
    RichText text = set_text(plotter, bars, index, true);
    bool inside = !bars->bars[index].outermost || text_equal(position, "inside") ||
                  (!text_equal(position, "outside") && fits_inside(&text, box, trace->horizontal));
    text = inside ? text : set_text(plotter, bars, index, false);
    if (text.width <= 0 || (box.width * box.height == 0 && !text_equal(position, "outside"))) {
        return;
    }
    BarLabel label = (inside ? fit_inside : fit_outside)(plotter, trace, &text, box);
    double from_middle =
        ((trace->horizontal ? box.width : box.height) / 2 + label.beyond) * (backwards ? -1 : 1);
    Spot shift = spot_along(!trace->horizontal, from_middle, 0);
    plotter->scene->clip = bars->clips_text ? plot : (Rect){0};
    if (label.scale > 0) {
        Spot centre = {box.x + box.width / 2 + shift.x, box.y + box.height / 2 + shift.y};
        rich_draw(plotter, &text, rich_centred(&text, centre, label.angle, label.scale));
    }
    plotter->scene->clip = plot;
}
