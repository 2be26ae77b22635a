#include "render/plotly/traces/traces.h"

static void (*const DRAW[])(Plotter *, const FigTrace *) = {
    [FIG_HEATMAP] = draw_heatmap, [FIG_CONTOUR] = draw_contours, [FIG_BARS] = draw_bars,
    [FIG_VIOLINS] = draw_boxes,   [FIG_BOXES] = draw_boxes,      [FIG_SCATTER] = draw_scatter,
    [FIG_PIE] = draw_pie,         [FIG_TABLE] = draw_table};

static bool is_webgl(const FigTrace *trace)
{
    return pr_text_ends(pr_text_of(trace->type), "gl");
}

static int compare_depths(const void *first, const void *second)
{
    const FigTrace *a = *(const FigTrace *const *)first;
    const FigTrace *b = *(const FigTrace *const *)second;
    bool is_behind = is_webgl(a) != is_webgl(b) ? is_webgl(b)
                     : a->z_order != b->z_order ? a->z_order < b->z_order
                     : a->kind != b->kind       ? a->kind < b->kind
                                                : a->index < b->index;
    return is_behind ? -1 : 1;
}

static bool fills_to_previous(const FigTrace *trace)
{
    FigFill fill = trace->kind == FIG_SCATTER ? trace->scatter.fill : FIG_FILL_NONE;
    return (fill == FIG_FILL_TO_NEXT_X || fill == FIG_FILL_TO_NEXT_Y || fill == FIG_FILL_TO_NEXT) &&
           trace->scatter.previous != NULL;
}

static void draw_with(Plotter *plotter, const FigTrace *trace,
                      void (*draw)(Plotter *, const FigTrace *))
{
    bool is_clipped = trace->axes[0] != NULL && trace->polar == NULL;
    plotter->scene->clip =
        is_clipped ? axes_rect(plotter, trace->axes[0], trace->axes[1]) : (Rect){0};
    plotter->opacity = trace->opacity;
    draw(plotter, trace);
    plotter->opacity = 1;
    plotter->scene->clip = (Rect){0};
}

void draw_traces(Plotter *plotter, const FigAxis *x, const FigAxis *y)
{
    const Fig *figure = plotter->figure;
    const FigTrace **traces = mem_allocate(figure->trace_count + 1, sizeof(FigTrace *));
    size_t count = 0;
    for (const FigTrace *trace = figure->traces; trace < figure->traces + figure->trace_count;
         trace++) {
        bool is_wanted =
            !plotter->is_measuring || trace->kind == FIG_BARS || trace->kind == FIG_PIE;
        traces[count] = trace;
        count += is_wanted && trace->drawn && trace->axes[0] == x && trace->axes[1] == y;
    }
    qsort(traces, count, sizeof(FigTrace *), compare_depths);
    for (size_t i = 0; i < count; i++) {
        if (traces[i]->kind == FIG_SCATTER && !fills_to_previous(traces[i])) {
            draw_with(plotter, traces[i], draw_scatter_fill);
        }
        for (size_t next = 0; traces[i]->kind == FIG_SCATTER && next < count; next++) {
            if (fills_to_previous(traces[next]) && traces[next]->scatter.previous == traces[i]) {
                draw_with(plotter, traces[next], draw_scatter_fill);
            }
        }
        draw_with(plotter, traces[i], DRAW[traces[i]->kind]);
    }
    free(traces);
}
