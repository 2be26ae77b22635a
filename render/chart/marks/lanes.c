#include "render/chart/marks/lanes.h"

Range lanes_place(const Plot *plot, size_t first, size_t count, double gap)
{
    const double gaps_in_a_lane = 5;
    double inset = plot->y.scale.slope >= gaps_in_a_lane * gap ? gap / 2 : 0;
    return (Range){scale_place(&plot->y.scale, (double)first - 0.5) + inset,
                   scale_place(&plot->y.scale, (double)(first + count) - 0.5) - inset};
}

Range lanes_span(const Plot *plot, const Series *series, size_t index)
{
    const double irregular = 1.75;
    const Point *point = &series->points[index];
    double step = index + 1 < series->count ? point[1].x - point->x : series->width;
    return plot_span(plot, point->x,
                     step > 0 && step < irregular * series->width ? step : series->width);
}
