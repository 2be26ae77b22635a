#include "render/chart/error_bars.h"

void error_bars_draw(const Plot *plot, const Series *series)
{
    const double longest_cap = 7;
    const double faintest = 0.3;
    if (!series->has_error_bars) {
        return;
    }
    ErrorBar *bars = mem_allocate(series->count, sizeof *bars);
    size_t count = 0;
    for (const Point *point = series->points; point < series->points + series->count; point++) {
        double x = scale_place(&plot->x.scale, point->x + (series->folded ? series->width / 2 : 0));
        if (!isnan(x) && !isnan(point->y) && !isnan(point->low) && !isnan(point->high)) {
            bars[count++] = (ErrorBar){
                x, range_between(plot_base(plot, point->low), plot_base(plot, point->high))};
        }
    }
    double spacing = plot->area.width / (double)(count + 1);
    Color color = color_mix(plot->theme->background, series_color(plot->theme, series),
                            clamp(spacing / longest_cap, faintest, 1));
    shapes_add_error_bars(plot_sheet(plot, LAYER_CROWD), bars, count,
                          (Pen){.color = color, .width = 1},
                          spacing > 1.5 * longest_cap ? longest_cap : 0);
    free(bars);
}
