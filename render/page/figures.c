/* Charts as elastic strips: one for each row of panels, so that a page may end between rows. */
#include "render/chart/grid.h"
#include "render/page/blocks.h"

/* A chart may grow to this multiple of its preferred height, to fill a page. */
static const double MOST_GROWTH = 1.35;

enum {
    PAIR_GAP = 30,
    HEADING_ROOM = 110 /* kept free on a page, so that a section's heading fits above any chart */
};

static Figure *new_figure(Flow *flow, const Chart *chart, double width)
{
    Figure *figure = arena_allocate(flow->arena, 1, sizeof *figure);
    *figure = (Figure){.chart = chart, .theme = flow->theme, .width = width};
    return figure;
}

static void add_panel_anchors(Flow *flow, Strip *strip, const Figure *figure)
{
    const Chart *chart = figure->chart;
    Grid grid = grid_make(chart, figure->width);
    size_t rows = figure->row_count > 0 ? figure->row_count : grid.rows;
    size_t first = figure->first_row * grid.columns;
    for (size_t i = 0; i < rows * grid.columns && first + i < chart->panel_count; i++) {
        Reference place = {chart->id, .panel = first + i, .row = PR_NOT_FOUND};
        size_t row = i / grid.columns;
        Rect at = {.y = (strip->height - strip->shrink) * row / rows};
        strip_add(flow, strip,
                  (Item){ITEM_ANCHOR, .box = at, .target = anchor_of_reference(&place)});
    }
}

/* The chart is the strip's last item. */
static void add_figure(Flow *flow, Strip *strip, const Figure *figure, double x)
{
    if (figure->first_row == 0) {
        const Chart *chart = figure->chart;
        Item anchor = {.kind = ITEM_ANCHOR,
                       .box = {.x = x},
                       .target = anchor_of_block(chart->id),
                       .text = chart->title};
        strip_add(flow, strip, anchor);
    }
    if (figure->chart->panel_count > 1) {
        add_panel_anchors(flow, strip, figure);
    }
    Rect box = {x, 0, figure->width, strip->height};
    strip_add(flow, strip, (Item){.kind = ITEM_CHART, .box = box, .figure = figure});
}

static void set_heights(const Flow *flow, Strip *strip, FigureHeights heights)
{
    double tallest = flow->page_height - HEADING_ROOM - strip->reopening;
    strip->height = fmin(heights.preferred, tallest);
    strip->shrink = fmax(0, strip->height - heights.minimum);
    strip->stretch = fmin(strip->height * MOST_GROWTH, tallest) - strip->height;
}

static FigureHeights heights_of_rows(const Figure *whole, size_t first, size_t count)
{
    Figure part = *whole;
    part.first_row = first;
    part.row_count = count;
    return figure_heights(&part);
}

/* What a row adds to the row before it. */
static FigureHeights added_heights(const Figure *whole, size_t row)
{
    FigureHeights before = heights_of_rows(whole, row - 1, 1);
    FigureHeights both = heights_of_rows(whole, row - 1, 2);
    return (FigureHeights){both.preferred - before.preferred, both.minimum - before.minimum};
}

void flow_chart(Flow *flow, const Chart *chart)
{
    const Figure *whole = new_figure(flow, chart, flow->width);
    size_t rows = figure_rows(whole);
    for (size_t row = 0; row < rows && !flow_exceeds(flow, 0); row++) {
        Strip *strip = flow_add(flow, row == 0 ? GAP_BLOCK : 0);
        FigureHeights heights = heights_of_rows(whole, row, 1);
        if (row > 0) {
            FigureHeights added = added_heights(whole, row);
            strip->joins = true;
            strip->reopening = heights.preferred - added.preferred;
            heights = added;
        }
        set_heights(flow, strip, heights);
        strip->break_cost = row + 1 < rows ? BREAK_IN_CHART : BREAK_BETWEEN_BLOCKS;
        Figure *part = new_figure(flow, chart, flow->width);
        part->first_row = row;
        part->row_count = 1;
        add_figure(flow, strip, part, 0);
    }
}

bool flow_chart_pair(Flow *flow, const Chart *left, const Chart *right)
{
    double width = (flow->width - PAIR_GAP) / 2;
    const Figure *figures[] = {new_figure(flow, left, width), new_figure(flow, right, width)};
    FigureHeights first = figure_heights(figures[0]);
    FigureHeights second = figure_heights(figures[1]);
    FigureHeights heights = {fmax(first.preferred, second.preferred),
                             fmax(first.minimum, second.minimum)};
    if (heights.minimum > flow->page_height - HEADING_ROOM) {
        return false;
    }
    Strip *strip = flow_add(flow, GAP_BLOCK);
    set_heights(flow, strip, heights);
    add_figure(flow, strip, figures[0], 0);
    add_figure(flow, strip, figures[1], width + PAIR_GAP);
    return true;
}
