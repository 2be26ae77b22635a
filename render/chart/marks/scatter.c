#include "render/chart/marks/marks.h"

#include "base/dict.h"
#include "render/chart/error_bars.h"

static size_t count_points(const Panel *panel)
{
    size_t count = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        count += mark_type(panel)->swatch == SWATCH_DOT || panel->series[i].dots
                     ? panel->series[i].count
                     : 0;
    }
    return count;
}

/* The series' places within the plot, with no two on one pixel. The caller frees the array. */
static Spot *place_dots(const Plot *plot, const Series *series, size_t *count)
{
    Rect visible = rect_grown(plot->area, 1);
    PrDict *pixels = dict_create();
    Spot *spots = mem_allocate(3 * series->count, sizeof *spots);
    *count = 0;
    for (size_t i = 0; i < series->count; i++) {
        const Point *point = &series->points[i];
        double x = scale_place(&plot->x.scale, point->x + (series->folded ? series->width / 2 : 0));
        const double values[] = {point->y, point->low, point->high};
        for (size_t v = 0; v < (series->folded && !series->has_error_bars ? PR_COUNT(values) : 1);
             v++) {
            Spot spot = plot_spot(plot, x, scale_place(&plot->y.scale, values[v]));
            if (!rect_contains(visible, (Rect){spot.x, spot.y, 0, 0})) {
                continue;
            }
            const int pixel[] = {(int)spot.x, (int)spot.y};
            if (dict_add(pixels, (PrText){(const char *)pixel, sizeof pixel}) == *count) {
                spots[(*count)++] = spot;
            }
        }
    }
    dict_destroy(pixels);
    return spots;
}

void scatter_draw_series(const Plot *plot, const Series *series)
{
    /* The more dots share the plot, the smaller and fainter each. */
    double room =
        sqrt(plot->area.width * plot->area.height / (double)(count_points(plot->panel) + 1));
    double radius = clamp(0.9 + room / 12, 1.25, 3.75);
    double opacity = clamp(0.35 + room / 60, 0.45, 0.9);
    size_t count = 0;
    Spot *spots = place_dots(plot, series, &count);
    error_bars_draw(plot, series);
    Layer front = series->dots || series->highlight > 0 ? LAYER_FRONT : LAYER_DATA;
    scene_add(plot->scene, (Shape){SHAPE_DOTS, series->muted ? LAYER_CROWD : front,
                                   color_with_opacity(series_color(plot->theme, series), opacity),
                                   radius, .spots = spots, .count = count});
    free(spots);
}

static void draw(Plot *plot)
{
    for (size_t i = 0; i < plot->panel->series_count; i++) {
        if (!line_draw_overlay(plot, &plot->panel->series[i])) {
            scatter_draw_series(plot, &plot->panel->series[i]);
        }
    }
}

const MarkType SCATTER_MARK = {
    .mark = {"scatter", "Scatter plot", STATISTIC_ROWS, .is_thin = true, .can_mix = true},
    .draw = draw,
    .swatch = SWATCH_DOT,
    .is_live = true,
};
