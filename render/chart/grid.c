#include "render/chart/grid.h"

#include "render/chart/categories.h"
#include "render/chart/marks/marks.h"
#include "render/chart/rules.h"
#include "render/chart/typefaces.h"
#include "text/text.h"

enum {
    NARROWEST_CELL = 170,
    USUAL_GUTTER = 64,
    TALLEST_PLOT = 900,
    SHORTEST_PLOT = 64,
    SQUEEZED_HEAT_MAP = 260,
    TIGHTEST_LANE = 12 /* that still has room for a name */
};

Grid grid_make(const Chart *chart, double width)
{
    double fitting = floor((width + GRID_COLUMN_GAP) / (NARROWEST_CELL + GRID_COLUMN_GAP));
    double wanted = fmin((double)chart->columns, (double)chart->panel_count);
    Grid grid = {.chart = chart, .columns = (size_t)clamp(wanted, 1, fitting), .label_lines = 1};
    grid.rows = chart->panel_count > 0 ? (chart->panel_count - 1) / grid.columns + 1 : 1;
    grid.cell_width = (width + GRID_COLUMN_GAP) / (double)grid.columns - GRID_COLUMN_GAP;
    if (chart->x.kind == AXIS_CATEGORY) {
        CategoryFit fit = categories_fit_across(&chart->x, grid.cell_width - USUAL_GUTTER);
        grid.turned = fit.crowded;
        grid.label_lines = fit.lines;
    }
    return grid;
}

bool grid_is_horizontal(const Grid *grid, const Panel *panel)
{
    return panel->mark->can_lie_down && panel->overlay == NULL &&
           (panel->horizontal || grid->turned);
}

static bool mentions(const char *title, const char *label)
{
    const char *found = title != NULL && label != NULL ? strcasestr(title, label) : NULL;
    return found != NULL && (found == title || found[-1] == ' ') &&
           strchr(" ,:", found[strlen(label)]) != NULL;
}

PanelCaption grid_caption(const Grid *grid, size_t panel_index)
{
    const Chart *chart = grid->chart;
    const Panel *panel = &chart->panels[panel_index];
    const char *title = text_equal(panel->title, chart->title) ? NULL : panel->title;
    Axis y = panel->y;
    const Axis *second = panel_second_axis(panel);
    if (second != NULL) {
        return (PanelCaption){title, axis_caption(&y), .second = axis_caption(second)};
    }
    if (mentions(title != NULL ? title : chart->title, y.label) || panel->state_count > 0) {
        y.label = NULL;
    }
    /* Facets of one quantity name it once. */
    if (panel_index > 0 && text_equal(panel->y.label, panel[-1].y.label) &&
        text_equal(y.unit, panel[-1].y.unit)) {
        y.label = y.unit = NULL;
    }
    if (chart->panel_count == 1 && grid_is_horizontal(grid, panel) && !y.log) {
        return (PanelCaption){.title = title, .foot = axis_caption(&y)};
    }
    return (PanelCaption){.title = title, .detail = axis_caption(&y)};
}

static FigureHeights heights_of_lanes(size_t count, double pitch)
{
    /* Many lanes move closer together, as far as their names allow. */
    const double roomy_height = 480;
    double lanes = fmax((double)count, 1);
    double tightest = fmin(lanes * TIGHTEST_LANE, TALLEST_PLOT);
    double preferred = fmax(fmin(lanes * pitch, roomy_height), tightest);
    return (FigureHeights){preferred, fmax(tightest, preferred * 0.75)};
}

static FigureHeights natural_heights(const Grid *grid, const Panel *panel)
{
    if (panel->mark->is_colored_by_value) {
        /* It shows its pattern with fewer names too, which is better than a half-empty page. */
        FigureHeights heights = heights_of_lanes(panel->series_count, 26);
        heights.minimum = fmin(heights.minimum, SQUEEZED_HEAT_MAP);
        return heights;
    }
    if (panel->mark->has_lanes) {

        return heights_of_lanes(panel->series_count, grid->rows > 1 ? 13 : 26);
    }
    if (grid_is_horizontal(grid, panel) && grid->chart->x.kind == AXIS_CATEGORY) {
        double abreast = (double)bars_abreast(panel);
        return heights_of_lanes(grid->chart->x.category_count,
                                12 + mark_type(panel)->thickness * abreast);
    }
    double preferred = clamp(grid->cell_width * 0.36, 150, 280);
    if (grid->rows > 1) {
        preferred = grid->rows > 3 || grid->columns > 1 ? 120 : 160;
    }
    return (FigureHeights){round(preferred), fmax(SHORTEST_PLOT, round(preferred * 0.6))};
}

static FigureHeights plot_heights(const Grid *grid, const Panel *panel)
{
    FigureHeights heights = natural_heights(grid, panel);
    bool bands_among_others =
        panel->mark->has_lanes && !panel->mark->is_colored_by_value && grid->rows > 1;
    if (grid->chart->height > 0 && !bands_among_others) {
        heights.preferred = grid->chart->height;
        heights.minimum = fmin(heights.minimum, heights.preferred);
    }
    return heights;
}

RowHeights grid_row_heights(const Grid *grid, size_t row)
{
    RowHeights heights = {.above = GRID_PLOT_MARGIN};
    if (grid->chart->panel_count == 0) {
        heights.plot = (FigureHeights){SHORTEST_PLOT, SHORTEST_PLOT};
    }
    size_t first = row * grid->columns;
    double headroom = 0;
    for (size_t i = first; i < first + grid->columns && i < grid->chart->panel_count; i++) {
        const Panel *panel = &grid->chart->panels[i];
        PanelCaption caption = grid_caption(grid, i);
        if (caption.title != NULL || caption.detail != NULL || caption.second != NULL ||
            mark_type(panel)->add_key != NULL) {
            heights.above = GRID_TITLE_HEIGHT + GRID_PLOT_MARGIN;
        }
        headroom = fmax(headroom, rules_headroom(panel));
        FigureHeights plot = plot_heights(grid, panel);
        heights.plot.preferred = fmax(heights.plot.preferred, plot.preferred);
        heights.plot.minimum = fmax(heights.plot.minimum, plot.minimum);
        double lines = grid_is_horizontal(grid, panel) ? 1 : (double)grid->label_lines;
        heights.below = fmax(heights.below, ceil(RULER_GAP + lines * font_line_height(FONT_TICK)));
    }
    heights.above += headroom;
    return heights;
}
