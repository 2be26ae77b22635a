#include "plotly/read/grid.h"

#include "base/buffer.h"
#include "plotly/read/style.h"
#include "text/text.h"

#include <stdio.h>

enum { MOST_A_SIDE = 100, ID_SIZE = 24 };

/* Pairs are for columns and rows. */
typedef struct Grid {
    Attrs attrs;
    size_t counts[2];
    Array subplots;
    Array axes[2];
    bool is_independent;
    bool from_top;
} Grid;

static Grid read_grid(Reading *reading)
{
    Attrs attrs = attrs_in(reading->layout, "grid");
    Grid grid = {attrs, .subplots = attr_array(attrs, "subplots"),
                 .axes = {attr_array(attrs, "xaxes"), attr_array(attrs, "yaxes")},
                 .from_top = !attr_is(attrs, "roworder", "bottom to top")};
    bool is_listed = grid.subplots.rows != NULL;
    size_t columns = is_listed ? grid.subplots.rows[0].count : grid.axes[0].count;
    size_t rows = is_listed ? grid.subplots.count : grid.axes[1].count;
    grid.counts[0] = (size_t)fmin(attr_size(attrs, "columns", (double)columns), MOST_A_SIDE);
    grid.counts[1] = (size_t)fmin(attr_size(attrs, "rows", (double)rows), MOST_A_SIDE);
    grid.is_independent = is_listed || (attr_is(attrs, "pattern", "independent") &&
                                        grid.axes[0].count + grid.axes[1].count == 0);
    return grid;
}

bool grid_cell(Reading *reading, bool vertical, double number, double interval[2])
{
    Grid grid = read_grid(reading);
    double count = (double)grid.counts[vertical];
    if (grid.counts[0] * grid.counts[1] <= 1 || number >= count) {
        return false;
    }
    double usual_gap = !grid.is_independent ? 0.1 : vertical ? 0.3 : 0.2;
    double gap = attr_within(grid.attrs, vertical ? "ygap" : "xgap", 0, 0.99, usual_gap);
    double whole[] = {0, 1};
    read_interval(grid.attrs, vertical ? "domain.y" : "domain.x", whole);
    double step = (whole[1] - whole[0]) / (count - gap);
    interval[0] = whole[0] + step * (vertical && grid.from_top ? count - 1 - number : number);
    interval[1] = interval[0] + step * (1 - gap);
    return true;
}

/* The id of the x or y axis of a cell; "" if it has none. */
static void cell_axis(const Grid *grid, const size_t cell[2], bool vertical, char id[ID_SIZE])
{
    const char *listed = NULL;
    if (grid->subplots.rows != NULL) {
        Array row = cell[1] < grid->subplots.count ? grid->subplots.rows[cell[1]] : (Array){0};
        const char *pair = array_item(row, cell[0]).text;
        pair = pair != NULL ? pair : "";
        int x_size = (int)strcspn(pair, "y");
        snprintf(id, ID_SIZE, "%.*s", vertical ? ID_SIZE : x_size, vertical ? pair + x_size : pair);
    } else if (grid->axes[vertical].count > 0) {
        listed = array_item(grid->axes[vertical], cell[vertical]).text;
        snprintf(id, ID_SIZE, "%s", listed != NULL ? listed : "");
    } else {
        size_t index = grid->is_independent ? cell[1] * grid->counts[0] + cell[0] : cell[vertical];
        snprintf(id, ID_SIZE, index > 0 ? "%c%zu" : "%c", vertical ? 'y' : 'x', index + 1);
    }
}

static bool has_plot(const Reading *reading, const FigAxis *axis, const char *partner)
{
    for (size_t i = 0; i < reading->figure->plot_count; i++) {
        const FigPlot *plot = &reading->figure->plots[i];
        if (plot->axes[axis->vertical] == axis &&
            text_equal(reading->axes[plot->axes[!axis->vertical]->index].id, partner)) {
            return true;
        }
    }
    return false;
}

const char *grid_place_axis(Reading *reading, FigAxis *axis)
{
    Grid grid = read_grid(reading);
    bool vertical = axis->vertical;
    const char *side = attr_text(grid.attrs, vertical ? "yside" : "xside", "plot");
    bool is_far = strstr(side, vertical ? "right" : "top") != NULL;
    /* The anchor is the partner in the last cell, going towards the axis's side. */
    bool takes_last = vertical ? is_far : is_far != grid.from_top;
    const char *anchor = NULL;
    for (size_t i = 0; i < grid.counts[0] * grid.counts[1]; i++) {
        const size_t cell[] = {i % grid.counts[0], i / grid.counts[0]};
        char id[ID_SIZE];
        cell_axis(&grid, cell, vertical, id);
        if (!text_equal(id, reading->axes[axis->index].id) ||
            !grid_cell(reading, vertical, (double)cell[vertical], axis->domain)) {
            continue;
        }
        axis->far_side = is_far;
        axis->position = is_far;
        anchor = anchor != NULL ? anchor : "free";
        cell_axis(&grid, cell, !vertical, id);
        if (strstr(side, "plot") != NULL && has_plot(reading, axis, id) &&
            (takes_last || text_equal(anchor, "free"))) {
            anchor = arena_copy(reading->arena, pr_text_of(id));
        }
    }
    return anchor;
}
