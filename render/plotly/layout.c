#include "render/plotly/layout.h"

#include "base/dict.h"
#include "render/plotly/description.h"
#include "render/plotly/traces/traces.h"

enum { MOST_PASSES = 6 };

static void draw_all(Plotter *plotter)
{
    const Fig *figure = plotter->figure;
    scale_axes(plotter);
    draw_plots(plotter);
    for (size_t i = 0; i < figure->polar_count && !plotter->is_measuring; i++) {
        draw_polar(plotter, figure->polars[i]);
    }
    draw_traces(plotter, NULL, NULL);
    for (size_t i = 0; i < figure->shape_count; i++) {
        if (figure->shapes[i].layer == FIG_ABOVE) {
            draw_shape(plotter, &figure->shapes[i]);
        }
    }
    for (size_t i = 0; i < figure->scale_count; i++) {
        if (figure->scales[i]->bar.shown) {
            draw_color_bar(plotter, figure->scales[i]);
        }
    }
    for (size_t i = 0; i < figure->legend_count; i++) {
        draw_legend(plotter, &figure->legends[i]);
    }
    draw_heading(plotter);
    for (size_t i = 0; i < figure->annotation_count && !plotter->is_measuring; i++) {
        draw_annotation(plotter, &figure->annotations[i]);
    }
}

/* Margins depend on labels, which depend on ranges, which depend on margins. */
static void find_area(Plotter *plotter)
{
    Scene *scene = plotter->scene;
    plotter->is_measuring = true;
    plotter->area = settle_margins(plotter);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        Scene scratch = {0};
        plotter->scene = &scratch;
        plotter->uniform_size = NAN;
        draw_all(plotter);
        scene_release(&scratch);
        Rect before = plotter->area;
        plotter->area = settle_margins(plotter);
        if (rect_contains(before, plotter->area) && rect_contains(plotter->area, before)) {
            break;
        }
    }
    plotter->is_measuring = false;
    plotter->scene = scene;
}

/* `json` may be NULL. */
static void lay_out(const Fig *figure, PlotlySize size, Scene *scene, PrBuffer *json,
                    const char **warning)
{
    Plotter plotter = {figure,
                       scene,
                       {size.width, size.height},
                       size.scale,
                       .opacity = 1,
                       .axes = mem_allocate(figure->axis_count + 1, sizeof(AxisView)),
                       .family_numbers = dict_create()};
    find_area(&plotter);
    draw_all(&plotter);
    if (json != NULL) {
        describe_layout(&plotter, json);
    }
    settle_margins(&plotter);
    free(plotter.axes);
    free(plotter.families);
    dict_destroy(plotter.family_numbers);
    *warning = plotter.warning;
}

void plotly_lay_out(const Fig *figure, PlotlySize size, Scene *scene, const char **warning)
{
    lay_out(figure, size, scene, NULL, warning);
}

void plotly_describe(const Fig *figure, PlotlySize size, PrBuffer *json)
{
    Scene scene = {0};
    const char *warning = NULL;
    lay_out(figure, size, &scene, json, &warning);
    scene_release(&scene);
}
