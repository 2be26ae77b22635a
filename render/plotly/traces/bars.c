#include "plotly/colors.h"
#include "plotly/limits.h"
#include "render/chart/shapes.h"
#include "render/plotly/ink.h"
#include "render/plotly/traces/traces.h"

/* Bars thinner than a pixel, which are drawn a pixel wide so that none is lost. */
typedef struct Slivers {
    Rect box; /* that the next may join */
    Color color;
    double pixel;
} Slivers;

static void flush_sliver(Plotter *plotter, Slivers *slivers)
{
    ink_box(plotter, slivers->box, slivers->color, (FigLine){0});
    slivers->box = (Rect){0};
}

static void add_sliver(Plotter *plotter, Slivers *slivers, Sheet sheet, Range across, Range along,
                       Color color)
{
    double pixel = floor((across.low + across.high) / 2 * plotter->resolution);
    Rect known = slivers->box;
    Range reach = sheet.horizontal ? (Range){known.x, rect_right(known)}
                                   : (Range){known.y, rect_bottom(known)};
    if (known.width > 0 && pixel == slivers->pixel &&
        memcmp(&color, &slivers->color, sizeof color) == 0 && along.low <= reach.high &&
        along.high >= reach.low) {
        along = range_union(along, reach);
    } else {
        flush_sliver(plotter, slivers);
    }
    Range column = {pixel / plotter->resolution, (pixel + 1) / plotter->resolution};
    *slivers = (Slivers){sheet_rect(sheet, column, along), color, pixel};
}

/* Rounds the corners at the tip. */
static void trace_rounded(Path *path, Sheet sheet, Range across, const double along[2],
                          double radius)
{
    double step = copysign(radius, along[1] - along[0]);
    const double bulge = 0.4477; /* of the way from a quarter circle's corner to its ends */
    path_move(path, sheet_spot(sheet, across.low, along[0]));
    path_line(path, sheet_spot(sheet, across.low, along[1] - step));
    path_curve(path, sheet_spot(sheet, across.low, along[1] - bulge * step),
               sheet_spot(sheet, across.low + bulge * radius, along[1]),
               sheet_spot(sheet, across.low + radius, along[1]));
    path_line(path, sheet_spot(sheet, across.high - radius, along[1]));
    path_curve(path, sheet_spot(sheet, across.high - bulge * radius, along[1]),
               sheet_spot(sheet, across.high, along[1] - bulge * step),
               sheet_spot(sheet, across.high, along[1] - step));
    path_line(path, sheet_spot(sheet, across.high, along[0]));
    path_close(path);
}

static void draw_bar(Plotter *plotter, const FigTrace *trace, size_t index, Range across,
                     const double along[2])
{
    const FigBars *bars = &trace->bars;
    const FigMarker *marker = &bars->marker;
    Sheet sheet = {.horizontal = trace->horizontal};
    Outline outline = {.fill = fig_color(&marker->color, index),
                       .stroke = {fig_color(&marker->line_color, index),
                                  .width = fig_number(&marker->line_width, index)}};
    double radius = bars->bars[index].outermost
                        ? bars->corner_radius * (bars->radius_is_share ? range_size(across) : 1)
                        : 0;
    ink_pattern(&outline, &marker->pattern, index);
    if (bars->touch && radius == 0 && outline.stroke.width == 0 && outline.hatch.shape == 0) {
        ink_box(plotter, sheet_rect(sheet, across, range_between(along[0], along[1])), outline.fill,
                (FigLine){0});
    } else if (radius > 0) {
        trace_rounded(&outline.path, sheet, across, along,
                      fmin(radius, fmin(range_size(across) / 2, fabs(along[1] - along[0]))));
    } else {
        path_rect(&outline.path, sheet_rect(sheet, across, range_between(along[0], along[1])));
    }
    ink_outline(plotter, outline);
}

static double near_place(const AxisView *view, double datum)
{
    double place = datum_place(view, datum);
    return isnan(place) ? NAN : clamp(place, -1e3, FIG_MAX_SIDE + 1e3);
}

void draw_bars(Plotter *plotter, const FigTrace *trace)
{
    const FigBars *bars = &trace->bars;
    const AxisView *positions = plotter_axis(plotter, fig_position_axis(trace));
    const AxisView *values = plotter_axis(plotter, fig_value_axis(trace));
    Sheet sheet = {.horizontal = trace->horizontal};
    Range shown = range_between(positions->ends[0], positions->ends[1]);
    Spot *tips = mem_allocate(bars->count + 1, sizeof *tips);
    Slivers slivers = {0};
    for (size_t i = 0; i < bars->count; i++) {
        const FigBar *bar = &bars->bars[i];
        Range across = range_between(near_place(positions, bar->across[0]),
                                     near_place(positions, bar->across[1]));
        const double along[] = {near_place(values, bar->along[0]),
                                near_place(values, bar->along[1])};
        tips[i] = sheet_spot(sheet, (across.low + across.high) / 2, along[1]);
        if (isnan(tips[i].x + tips[i].y + along[0]) || across.high < shown.low ||
            across.low > shown.high) {
            continue;
        }
        double opacity = fig_number(&bars->marker.opacity, i);
        if (range_size(across) * plotter->resolution < 1) {
            add_sliver(plotter, &slivers, sheet, across, range_between(along[0], along[1]),
                       fig_color_faded(fig_color(&bars->marker.color, i), opacity));
        } else if (along[0] != along[1]) {
            plotter->opacity = trace->opacity * opacity;
            draw_bar(plotter, trace, i, across, along);
            plotter->opacity = trace->opacity;
        }
        bool backwards =
            along[0] != along[1] ? along[1] < along[0] : values->ends[1] < values->ends[0];
        draw_bar_text(plotter, trace, i,
                      sheet_rect(sheet, across, range_between(along[0], along[1])), backwards);
    }
    flush_sliver(plotter, &slivers);
    draw_error_bars(plotter, trace, 0, &bars->errors[0], tips, bars->count);
    draw_error_bars(plotter, trace, 1, &bars->errors[1], tips, bars->count);
    free(tips);
}
