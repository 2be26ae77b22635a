#include "render/chart/plot.h"

Color series_color(const Theme *theme, const Series *series)
{
    if (series->guide) {
        return theme->soft_text;
    }
    return series->muted ? theme->muted : theme_series(theme, series->color);
}

Sheet plot_sheet(const Plot *plot, Layer layer)
{
    return (Sheet){plot->scene, layer, plot->horizontal};
}

Spot plot_spot(const Plot *plot, double x, double y)
{
    return sheet_spot(plot_sheet(plot, LAYER_DATA), x, y);
}

Rect plot_rect(const Plot *plot, Range x, Range y)
{
    return sheet_rect(plot_sheet(plot, LAYER_DATA), x, y);
}

Range plot_span(const Plot *plot, double x, double width)
{
    Range values =
        plot->x.axis.kind == AXIS_CATEGORY ? (Range){x - 0.5, x + 0.5} : (Range){x, x + width};
    return (Range){scale_place(&plot->x.scale, values.low),
                   scale_place(&plot->x.scale, values.high)};
}

double plot_base(const Plot *plot, double value)
{
    Range shown = plot->y.ticks.range;
    return scale_place(&plot->y.scale, clamp(value, shown.low, shown.high));
}

bool plot_has_room(const Plot *plot, Label label)
{
    const double side_gap = 2;
    Rect spaced = {label.box.x - side_gap, label.box.y, label.box.width + 2 * side_gap,
                   label.box.height};
    return rect_contains(plot->label_room, label.box) &&
           scene_has_room(plot->scene, plot->first_label, spaced);
}
