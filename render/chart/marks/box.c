#include "render/chart/marks/marks.h"

enum { THICKEST_BOX = 44 };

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

BoxPlaces box_places(const Plot *plot, const Box *box, double middle, double thickness)
{
    return (BoxPlaces){
        .x = middle,
        .thickness = thickness,
        .whiskers = range_between(plot_base(plot, box->low), plot_base(plot, box->high)),
        .quartiles =
            range_between(round(plot_base(plot, box->q1)), round(plot_base(plot, box->q3))),
        .median = plot_base(plot, box->median),
    };
}

static void add_box(const Plot *plot, const Box *box, Range place, Color color)
{
    const double tint = 0.3;
    /* An odd number of pixels around the whisker's one. */
    double middle = floor(range_middle(place)) + 0.5;
    double thickness = 2 * floor(fmin(range_size(place) * 0.85, THICKEST_BOX) / 2) + 1;
    BoxPlaces places = box_places(plot, box, middle, thickness);
    places.cap = 2 * floor(thickness / 5) + 1;
    BoxLook look = {{.color = color, .width = 1},
                    color_mix(plot->theme->background, color, tint),
                    .median_width = 2};
    shapes_add_box(plot_sheet(plot, LAYER_DATA), places, look);
    add_outliers(plot, box, middle, color);
}

void boxes_draw(const Plot *plot,
                void (*add)(const Plot *plot, const Box *box, Range place, Color color))
{
    size_t abreast = bars_abreast(plot->panel);
    for (size_t s = 0; s < plot->panel->series_count; s++) {
        const Series *series = &plot->panel->series[s];
        for (size_t i = 0; i < series->box_count; i++) {
            const Box *box = &series->boxes[i];
            Range span = plot_span(plot, box->x, series->width);
            if (!range_is_empty(span) && !isnan(box->median)) {
                add(plot, box, bars_place(plot, span, s, abreast),
                    series_color(plot->theme, series));
            }
        }
    }
}

static void draw(Plot *plot)
{
    boxes_draw(plot, add_box);
}

const MarkType BOX_MARK = {
    .mark = {"box", "Box plot", STATISTIC_BOXES, .can_lie_down = true},
    .draw = draw,
    .thickness = 24,
    .is_live = true,
};
