/* The density of the values, mirrored, around a slim box of their quartiles. */
#include "render/chart/marks/marks.h"

enum { THICKEST_VIOLIN = 110, CORE_THICKNESS = 5 };

static void add_outline(const Plot *plot, const Box *box, double middle, double reach, Color color)
{
    const double tint = 0.3;
    ViolinSlice *slices = mem_allocate(box->outline_count, sizeof *slices);
    for (size_t i = 0; i < box->outline_count; i++) {
        double half = box->outline[i].width * reach;
        slices[i] =
            (ViolinSlice){plot_base(plot, box->outline[i].value), {middle - half, middle + half}};
    }
    shapes_add_violin(plot_sheet(plot, LAYER_DATA), slices, box->outline_count,
                      (Pen){.color = color, .width = 1},
                      color_mix(plot->theme->background, color, tint));
    free(slices);
}

static void add_violin(const Plot *plot, const Box *box, Range place, Color color)
{
    double middle = floor(range_middle(place)) + 0.5;
    add_outline(plot, box, middle, fmin(range_size(place), THICKEST_VIOLIN) / 2, color);
    shapes_add_box(plot_sheet(plot, LAYER_DATA),
                   box_places(plot, box, middle, fmin(range_size(place), CORE_THICKNESS)),
                   (BoxLook){{.color = color, .width = 1}, color, 1});
    Spot median = plot_spot(plot, middle, plot_base(plot, box->median));
    scene_add(plot->scene,
              (Shape){SHAPE_DOTS, LAYER_DATA, color, 3.5, .spots = &median, .count = 1});
    scene_add(plot->scene, (Shape){SHAPE_DOTS, LAYER_DATA, plot->theme->background, 2.25,
                                   .spots = &median, .count = 1});
}

static void draw(Plot *plot)
{
    boxes_draw(plot, add_violin);
}

const MarkType VIOLIN_MARK = {
    .mark = {"violin", "Violin plot", STATISTIC_DENSITIES, .can_lie_down = true},
    .draw = draw,
    .thickness = 52,
    .is_live = true,
};
