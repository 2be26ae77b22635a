/* The plots with x and y axes, from back to front. */
#include "render/plotly/ink.h"
#include "render/plotly/traces/traces.h"

static const FigAxis *main_axis(const FigAxis *axis)
{
    return axis->overlaid != NULL ? axis->overlaid : axis;
}

/* The plot whose area this one borrows, or itself. */
static const FigPlot *main_plot(const Fig *figure, const FigPlot *plot)
{
    for (const FigPlot *other = figure->plots; other < plot; other++) {
        if (other->axes[0] == main_axis(plot->axes[0]) &&
            other->axes[1] == main_axis(plot->axes[1])) {
            return other;
        }
    }
    return plot;
}

static Rect rect_of(const Plotter *plotter, const FigPlot *plot)
{
    return axes_rect(plotter, plot->axes[0], plot->axes[1]);
}

static bool is_inset(const Plotter *plotter, const FigPlot *plot)
{
    for (const FigPlot *other = plotter->figure->plots; other < plot; other++) {
        if (rect_overlaps(rect_of(plotter, plot), rect_of(plotter, other))) {
            return true;
        }
    }
    return false;
}

static void draw_background(Plotter *plotter, const FigPlot *plot)
{
    const Fig *figure = plotter->figure;
    ink_box(plotter, rect_grown(rect_of(plotter, plot), figure->axis_padding), figure->background,
            (FigLine){0});
}

/* With a NULL plot, the shapes that belong to none. */
static void draw_shapes(Plotter *plotter, FigShapeLayer layer, const FigPlot *plot)
{
    const Fig *figure = plotter->figure;
    for (const FigShape *shape = figure->shapes; shape < figure->shapes + figure->shape_count;
         shape++) {
        const FigAxis *x = shape->references[0].axis;
        const FigAxis *y = shape->references[1].axis;
        bool has_plot = false;
        for (size_t i = 0; shape->layer == layer && plot == NULL && i < figure->plot_count; i++) {
            has_plot |= figure->plots[i].axes[0] == x && figure->plots[i].axes[1] == y;
        }
        if (shape->layer == layer &&
            (plot != NULL ? plot->axes[0] == x && plot->axes[1] == y : !has_plot)) {
            draw_shape(plotter, shape);
        }
    }
}

static void draw_axes(Plotter *plotter, bool below_traces)
{
    for (size_t i = 0; i < plotter->figure->axis_count; i++) {
        const FigAxis *axis = plotter->figure->axes[i];
        bool is_used = false;
        for (size_t p = 0; p < plotter->figure->plot_count; p++) {
            is_used |= plotter->figure->plots[p].axes[axis->vertical] == axis;
        }
        if (is_used && axis->below_traces == below_traces) {
            draw_axis(plotter, axis);
        }
    }
}

/* A plot, with those that overlay it. */
static void draw_family(Plotter *plotter, const FigPlot *head, const FigPlot *const *mains)
{
    enum { SHAPES_BELOW, GRIDS, SHAPES_BETWEEN, TRACES, STAGES };
    const Fig *figure = plotter->figure;
    if (is_inset(plotter, head)) {
        draw_background(plotter, head);
    }
    for (int stage = 0; stage < STAGES; stage++) {
        for (const FigPlot *plot = head; plot < figure->plots + figure->plot_count; plot++) {
            if (mains[plot - figure->plots] != head) {
                continue;
            }
            if (stage == GRIDS) {
                draw_grid(plotter, plot);
            } else if (stage == TRACES) {
                draw_traces(plotter, plot->axes[0], plot->axes[1]);
            } else {
                draw_shapes(plotter, stage == SHAPES_BELOW ? FIG_BELOW : FIG_BETWEEN, plot);
            }
        }
    }
}

void draw_plots(Plotter *plotter)
{
    const Fig *figure = plotter->figure;
    const FigPlot **mains = plotter_allocate(plotter, figure->plot_count, sizeof(FigPlot *));
    for (size_t i = 0; i < figure->plot_count; i++) {
        mains[i] = main_plot(figure, &figure->plots[i]);
        if (!is_inset(plotter, &figure->plots[i])) {
            draw_background(plotter, &figure->plots[i]);
        }
    }
    draw_shapes(plotter, FIG_BELOW, NULL);
    draw_shapes(plotter, FIG_BETWEEN, NULL);
    draw_axes(plotter, true);
    /* Traces push no margin; but "uniformtext" must see every bar's text before it sizes any. */
    bool wants_traces = !plotter->is_measuring || figure->uniform_text != 0;
    for (size_t i = 0; wants_traces && i < figure->plot_count; i++) {
        if (mains[i] == &figure->plots[i]) {
            draw_family(plotter, mains[i], mains);
        }
    }
    draw_axes(plotter, false);
}
