/* The small picture of a trace in the legend. */
#include "render/plotly/ink.h"
#include "render/plotly/rich_text.h"
#include "render/plotly/traces/traces.h"

static double mean_of(const FigNumbers *numbers)
{
    double sum = 0;
    for (size_t i = 0; i < numbers->count; i++) {
        sum += fig_number(numbers, i);
    }
    return numbers->count > 0 ? sum / (double)numbers->count : numbers->all;
}

static double outline_width(const FigLegend *legend, double width)
{
    return legend->constant_sizes && width > 0 ? 2 : fmin(width, 5);
}

static void draw_square(Plotter *plotter, Spot centre, Outline outline)
{
    path_rect(&outline.path, (Rect){centre.x - 6, centre.y - 6, 12, 12});
    ink_outline(plotter, outline);
}

static void draw_marker_square(Plotter *plotter, const FigLegend *legend, const FigMarker *marker,
                               size_t index, Color fill, Spot centre)
{
    Outline outline = {
        .fill = fill,
        .stroke = {fig_color(&marker->line_color, index),
                   .width = outline_width(legend, fig_number(&marker->line_width, index))}};
    ink_pattern(&outline, &marker->pattern, index);
    outline.hatch.spacing = fmin(outline.hatch.spacing, 8);
    plotter->opacity *= marker->opacity.all;
    draw_square(plotter, centre, outline);
}

static void draw_stroke(Plotter *plotter, const FigLegend *legend, FigLine line, Spot centre)
{
    line.width = legend->constant_sizes && line.width > 0 ? 5 : fmin(line.width, 10);
    Outline outline = {.stroke = ink_stroke(line)};
    path_move(&outline.path, (Spot){centre.x - legend->key_width / 2, centre.y});
    path_line(&outline.path, (Spot){centre.x + legend->key_width / 2, centre.y});
    ink_outline(plotter, outline);
}

static void draw_point(Plotter *plotter, const FigLegend *legend, FigMarker marker, Spot centre)
{
    marker.radius =
        (FigNumbers){.all = legend->constant_sizes ? 6 : clamp(mean_of(&marker.radius), 1, 8)};
    marker.opacity = (FigNumbers){.all = clamp(mean_of(&marker.opacity), 0.2, 1)};
    marker.line_width = (FigNumbers){.all = outline_width(legend, mean_of(&marker.line_width))};
    draw_markers(plotter, &marker, &centre, NULL, 1);
}

static void draw_scatter_key(Plotter *plotter, const FigLegend *legend, const FigScatter *scatter,
                             Spot centre)
{
    if (scatter->fill != FIG_FILL_NONE) {
        centre.y -= scatter->has_markers || scatter->has_text ? 0 : scatter->has_lines ? 2 : 3;
        Outline outline = {.fill = scatter->fill_color};
        ink_pattern(&outline, &scatter->fill_pattern, 0);
        path_rect(&outline.path,
                  (Rect){centre.x - legend->key_width / 2, centre.y, legend->key_width, 6});
        ink_outline(plotter, outline);
    }
    if (scatter->has_lines) {
        draw_stroke(plotter, legend, scatter->line, centre);
    }
    if (scatter->has_markers) {
        draw_point(plotter, legend, scatter->marker, centre);
    }
    if (scatter->has_text && !scatter->has_markers && !scatter->has_lines) {
        FigFont font = fig_font(&scatter->font, 0);
        font.size = 10;
        RichText text = rich_set(plotter, "Aa", font);

        rich_draw(plotter, &text,
                  place_by_point(&text, centre, 0, fig_text(&scatter->text_position, 0)));
    }
}

static void draw_grid_key(Plotter *plotter, const FigLegend *legend, const FigTrace *trace,
                          Spot centre)
{
    const FigGrid *grid = &trace->grid;
    if (grid->scale != NULL &&
        (trace->kind == FIG_HEATMAP || grid->contours.coloring != FIG_UNCOLORED)) {
        Outline outline = {.gradient =
                               scale_gradient(plotter, grid->scale, (Spot){centre.x - 15, 0},
                                              (Spot){centre.x + 15, 0})};
        path_rect(&outline.path, (Rect){centre.x - 15, centre.y - 2, 30, 6});
        ink_outline(plotter, outline);
    } else {
        draw_stroke(plotter, legend, grid->contours.line, centre);
    }
}

void draw_legend_key(Plotter *plotter, const FigLegend *legend, const FigLegendEntry *entry,
                     Spot centre)
{
    const FigTrace *trace = entry->trace;
    if (trace->kind == FIG_SCATTER) {
        draw_scatter_key(plotter, legend, &trace->scatter, centre);
    } else if (trace->kind == FIG_BARS) {
        draw_marker_square(plotter, legend, &trace->bars.marker, 0,
                           fig_color(&trace->bars.marker.color, 0), centre);
    } else if (trace->kind == FIG_PIE) {
        draw_marker_square(plotter, legend, &trace->pie.marker, entry->slice->source,
                           entry->slice->color, centre);
    } else if (trace->kind == FIG_HEATMAP || trace->kind == FIG_CONTOUR) {
        draw_grid_key(plotter, legend, trace, centre);
    } else if (trace->boxes.fill.alpha == 0 && trace->boxes.line.color.alpha == 0) {
        draw_point(plotter, legend, trace->boxes.marker, centre);
    } else {
        Stroke stroke = {trace->boxes.line.color,
                         .width = outline_width(legend, trace->boxes.line.width)};
        draw_square(plotter, centre, (Outline){.fill = trace->boxes.fill, .stroke = stroke});
    }
}
