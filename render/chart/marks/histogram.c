/* One histogram, or several stacked, is bars. Several that overlap are outlines over a wash. */
#include "render/chart/marks/marks.h"

static void add_outline(const Plot *plot, const Series *series)
{
    const size_t most_washed = 4;
    const double wash = 0.16;
    double base = plot_base(plot, 0);
    Spot *spots = mem_allocate(4 * series->count, sizeof *spots);
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++) {
        Range span = plot_span(plot, series->points[i].x, series->width);
        if (range_is_empty(span) || !(series->points[i].y > 0)) {
            continue;
        }
        double top = plot_base(plot, series->points[i].y);
        if (count > 0 && fabs(spots[count - 1].x - span.low) < 0.5) {
            count--;
        } else {
            spots[count++] = (Spot){span.low, base};
        }
        spots[count++] = (Spot){span.low, top};
        spots[count++] = (Spot){span.high, top};
        spots[count++] = (Spot){span.high, base};
    }
    Color color = series_color(plot->theme, series);
    if (plot->panel->series_count <= most_washed) {
        scene_add(plot->scene, (Shape){SHAPE_POLYGON, LAYER_SHADE, color_with_opacity(color, wash),
                                       .spots = spots, .count = count});
    }
    scene_add(plot->scene, (Shape){SHAPE_LINE, series->muted ? LAYER_CROWD : LAYER_DATA, color, 1.5,
                                   .spots = spots, .count = count});
    free(spots);
}

static void draw(Plot *plot)
{
    if (plot->panel->stacked || plot->panel->series_count == 1) {
        bar_draw(plot);
        return;
    }
    for (size_t i = 0; i < plot->panel->series_count; i++) {
        add_outline(plot, &plot->panel->series[i]);
    }
}

const MarkType HISTOGRAM_MARK = {
    .mark = {"histogram", "Histogram", STATISTIC_BINS, .is_from_zero = true},
    .draw = draw,
    .is_gapless = true,
    .is_live = true,
};
