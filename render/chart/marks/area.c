#include "render/chart/marks/marks.h"

#include "render/chart/marks/trace.h"
#include "render/chart/stack.h"

static void add_wash(const Plot *plot, const Series *series)
{
    double opacity = 0.22 / sqrt((double)plot->panel->series_count);
    Trace trace = trace_series(plot, series);
    size_t count = 0;
    Spot *upper = trace_spots(&trace, plot->panel->step, &count);
    Spot *lower = mem_allocate(count, sizeof *lower);
    for (size_t i = 0; i < count; i++) {
        lower[i] = (Spot){upper[i].x, plot_base(plot, 0)};
    }
    shapes_add_fill(plot_sheet(plot, LAYER_SHADE), upper, lower, count,
                    color_with_opacity(series_color(plot->theme, series), opacity));
    free(lower);
    free(upper);
    free(trace.samples);
}

/* The top or the base of the series that was stacked last. The caller frees the array. */
static Spot *edge_of(const Plot *plot, const Stack *stack, double shift, bool top, size_t *count)
{
    Trace trace = {.samples = mem_allocate(stack->count, sizeof(Sample)), .count = stack->count};
    for (size_t i = 0; i < stack->count; i++) {
        const StackSlot *slot = &stack->slots[i];
        double x = scale_place(&plot->x.scale, slot->x + shift);
        double y = plot_base(plot, top && !isnan(slot->top) ? slot->top : slot->base);
        trace.samples[i] = (Sample){.x = x, .y = slot->filled && !isnan(x) ? y : NAN};
    }
    Spot *spots = trace_spots(&trace, plot->panel->step, count);
    free(trace.samples);
    return spots;
}

static void add_layer(const Plot *plot, const Stack *stack, const Series *series)
{
    const double tint = 0.78;
    double shift = series->folded ? series->width / 2 : 0;
    size_t count = 0;
    Spot *upper = edge_of(plot, stack, shift, true, &count);
    Spot *lower = edge_of(plot, stack, shift, false, &count);
    Color color = series_color(plot->theme, series);
    shapes_add_fill(plot_sheet(plot, LAYER_SHADE), upper, lower, count,
                    color_mix(plot->theme->background, color, tint));

    /* A darker rim, except where the layer has no thickness and would hide the rim below. */
    for (size_t i = 0; i < count; i++) {
        bool flat = upper[i].y == lower[i].y &&
                    (i + 1 == count || upper[i + 1].y == lower[i + 1].y) &&
                    (i == 0 || !(fabs(upper[i - 1].y - lower[i - 1].y) > 0));
        upper[i].y = flat ? NAN : upper[i].y;
    }
    scene_add(plot->scene,
              (Shape){SHAPE_LINE, LAYER_DATA, color, 1, .spots = upper, .count = count});
    free(lower);
    free(upper);
}

static void draw(Plot *plot)
{
    const Panel *panel = plot->panel;
    if (!panel->stacked) {
        line_draw(plot);
        for (const Series *series = panel->series; series < panel->series + panel->series_count;
             series++) {
            if (!series->guide && !series->dots && !series->muted) {
                add_wash(plot, series);
            }
        }
        return;
    }
    Stack stack = stack_begin(panel, (size_t)(plot->area.width / 2));
    for (size_t i = 0; i < panel->series_count; i++) {
        if (stack_add(&stack, &panel->series[i])) {
            add_layer(plot, &stack, &panel->series[i]);
        } else {
            line_draw_overlay(plot, &panel->series[i]);
        }
    }
    stack_release(&stack);
}

const MarkType AREA_MARK = {
    .mark = {"area", "Area chart", STATISTIC_MEANS, .is_continuous = true, .is_from_zero = true,
             .can_mix = true},
    .draw = draw,
    .is_live = true,
};
