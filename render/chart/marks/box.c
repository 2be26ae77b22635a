#include "render/chart/marks/marks.h"

enum { THICKEST_BOX = 44 };

static Range around(double middle, double size)
{
    return (Range){middle - size / 2, middle + size / 2};
}

static void add_outliers(const Plot *plot, const Box *box, double middle, Color color)
{
    Spot *spots = mem_allocate(box->outlier_count, sizeof *spots);
    size_t count = 0;
    double before = INFINITY;
    for (size_t i = 0; i < box->outlier_count; i++) {
        double place = scale_place(&plot->y.scale, box->outliers[i]);
        if (fabs(place - before) >= 1) {
            spots[count++] = plot_spot(plot, middle, place);
            before = place;
        }
    }
    scene_add(plot->scene, (Shape){SHAPE_DOTS, LAYER_DATA, color_with_opacity(color, 0.6), 2,
                                   .spots = spots, .count = count});
    free(spots);
}

static void add_box(const Plot *plot, const Box *box, Range place, Color color)
{
    const double tint = 0.3;
    /* An odd number of pixels around the whisker's one. */
    double middle = floor(range_middle(place)) + 0.5;
    double thickness = 2 * floor(fmin(range_size(place) * 0.85, THICKEST_BOX) / 2) + 1;
    Range whiskers = range_between(plot_base(plot, box->low), plot_base(plot, box->high));
    Range quartiles =
        range_between(round(plot_base(plot, box->q1)), round(plot_base(plot, box->q3)));
    Range cap = around(middle, 2 * floor(thickness / 5) + 1);
    Rect body = plot_rect(plot, around(middle, thickness), quartiles);
    const Rect frame[] = {plot_rect(plot, around(middle, 1), whiskers),
                          plot_rect(plot, cap, around(whiskers.low, 1)),
                          plot_rect(plot, cap, around(whiskers.high, 1)), body};
    scene_add(plot->scene,
              (Shape){SHAPE_BOXES, LAYER_DATA, color, .boxes = frame, .count = PR_COUNT(frame)});
    if (body.width > 2 && body.height > 2) {
        scene_box(plot->scene, LAYER_DATA, rect_grown(body, -1),
                  color_mix(plot->theme->background, color, tint));
    }
    Range median = around(plot_base(plot, box->median), 2);
    scene_box(plot->scene, LAYER_DATA, plot_rect(plot, around(middle, thickness), median), color);
    add_outliers(plot, box, middle, color);
}

void box_draw(Plot *plot)
{
    size_t abreast = bars_abreast(plot->panel);
    for (size_t s = 0; s < plot->panel->series_count; s++) {
        const Series *series = &plot->panel->series[s];
        for (size_t i = 0; i < series->box_count; i++) {
            const Box *box = &series->boxes[i];
            Range span = plot_span(plot, box->x, series->width);
            if (!range_is_empty(span) && !isnan(box->median)) {
                add_box(plot, box, bars_place(plot, span, s, abreast),
                        series_color(plot->theme, series));
            }
        }
    }
}
