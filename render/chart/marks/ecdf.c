/* The share of the values that are at most x: a staircase from 0 to 1, never smoothed. */
#include "render/chart/marks/marks.h"

static void add_staircase(const Plot *plot, const Series *series)
{
    Spot *spots = mem_allocate(2 * series->count, sizeof *spots);
    size_t count = 0;
    double share = 0;
    for (const Point *point = series->points; point < series->points + series->count; point++) {
        double x = scale_place(&plot->x.scale, point->x);
        if (!isnan(x) && !isnan(point->y)) {
            spots[count++] = (Spot){x, plot_base(plot, share)};
            spots[count++] = (Spot){x, plot_base(plot, point->y)};
        }
        share = point->y;
    }
    scene_add(plot->scene, (Shape){SHAPE_LINE, series->muted ? LAYER_CROWD : LAYER_DATA,
                                   series_color(plot->theme, series), series->muted ? 1 : 1.75,
                                   .spots = spots, .count = count});
    free(spots);
}

static void draw(Plot *plot)
{
    for (size_t i = 0; i < plot->panel->series_count; i++) {
        add_staircase(plot, &plot->panel->series[i]);
    }
}

const MarkType ECDF_MARK = {
    .mark = {"ecdf", "Cumulative distribution", STATISTIC_SHARES, .is_thin = true},
    .draw = draw,
    .swatch = SWATCH_LINE,
    .is_live = true,
};
