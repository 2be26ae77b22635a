#include "render/chart/layout.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "render/chart/legend.h"
#include "render/chart/panel.h"
#include "render/chart/typefaces.h"
#include "text/text.h"
#include "time/calendar.h"

enum { PART_GAP = 6, FOOT_HEIGHT = 19, MOST_TITLE_LINES = 2, MOST_NOTE_LINES = 4 };

/* Returns the height of the lines. */
static double add_paragraph(Scene *scene, Rect room, Font font, Color color, const char *text,
                            size_t most)
{
    size_t count = 0;
    const char **lines = font_wrap(font, text, room.width, most, &count);
    double line_height = ceil(font_line_height(font));
    for (size_t i = 0; i < count; i++) {
        Spot at = {room.x, room.y + ((double)i + 0.5) * line_height};
        scene_label(scene, label_at(at, ALIGN_LEFT, font, color, lines[i]));
    }
    free(lines);
    return count > 0 ? (double)count * line_height + 2 : 0;
}

/* The title, note and legend. Returns their height. */
static double add_head(Scene *scene, const Figure *figure)
{
    const Chart *chart = figure->chart;
    Rect room = {.width = figure->width};
    if (figure->heading != HEADING_NONE) {
        bool continued = figure->first_row > 0;
        const char *title = continued && chart->title != NULL
                                ? intern_format("%s (continued)", chart->title)
                                : chart->title;
        Font font = figure->heading == HEADING_LARGE ? FONT_LARGE_TITLE : FONT_CHART_TITLE;
        room.y += add_paragraph(scene, room, font, figure->theme->text, title, MOST_TITLE_LINES);
        room.y += add_paragraph(scene, room, FONT_CHART_NOTE, figure->theme->soft_text,
                                continued ? NULL : chart->note, MOST_NOTE_LINES);
        room.y += room.y > 0 ? PART_GAP : 0;
    }
    double legend = legend_add(scene, figure->theme, chart, (Spot){0, room.y}, room.width);
    return room.y + (legend > 0 ? legend + PART_GAP + 2 : 0);
}

static bool has_foot(const Grid *grid)
{
    const Chart *chart = grid->chart;
    if (chart->panel_count == 0) {
        return false;
    }
    if (grid_is_horizontal(grid, &chart->panels[0])) {
        return grid_caption(grid, 0).foot != NULL;
    }
    return chart->x.kind != AXIS_CATEGORY || chart->x.label != NULL;
}

/* The rows of panels that a figure shows, and the height of all else. */
typedef struct Rows {
    Grid grid;
    size_t first;
    size_t end;
    double fixed_height;
    FigureHeights plots;
} Rows;

static Rows measure_rows(const Figure *figure)
{
    Rows rows = {.grid = grid_make(figure->chart, figure->width), .first = figure->first_row};
    rows.end = rows.grid.rows;
    if (figure->row_count > 0 && rows.first + figure->row_count < rows.end) {
        rows.end = rows.first + figure->row_count;
    }
    rows.fixed_height = has_foot(&rows.grid) ? FOOT_HEIGHT : 0;
    for (size_t row = rows.first; row < rows.end; row++) {
        RowHeights heights = grid_row_heights(&rows.grid, row);
        rows.fixed_height += heights.above + heights.below + (row > rows.first ? GRID_ROW_GAP : 0);
        rows.plots.preferred += heights.plot.preferred;
        rows.plots.minimum += heights.plot.minimum;
    }
    return rows;
}

size_t figure_rows(const Figure *figure)
{
    return grid_make(figure->chart, figure->width).rows;
}

FigureHeights figure_heights(const Figure *figure)
{
    Scene head = {0};
    Rows rows = measure_rows(figure);
    double fixed = add_head(&head, figure) + rows.fixed_height;
    scene_release(&head);
    return (FigureHeights){ceil(fixed + rows.plots.preferred), ceil(fixed + rows.plots.minimum)};
}

/* Rows give up their slack first, and grow or shrink in proportion beyond that. */
static double plot_height(FigureHeights own, FigureHeights all, double available)
{
    const double least = 8;
    if (available >= all.preferred) {
        return own.preferred * available / all.preferred;
    }
    if (available <= all.minimum) {
        return fmax(least, own.minimum * available / all.minimum);
    }
    double share = (available - all.minimum) / (all.preferred - all.minimum);
    return own.minimum + (own.preferred - own.minimum) * share;
}

/* Returns how many panels it placed, from the top of `room` down. */
static size_t place_cells(PanelLayout *panels, const Rows *rows, Rect room)
{
    const Grid *grid = &rows->grid;
    size_t count = 0;
    double y = room.y;
    for (size_t row = rows->first; row < rows->end; row++) {
        RowHeights heights = grid_row_heights(grid, row);
        double height = plot_height(heights.plot, rows->plots, room.height - rows->fixed_height);
        double top = floor(y);
        y += heights.above + height + heights.below;
        for (size_t column = 0; column < grid->columns; column++) {
            size_t index = row * grid->columns + column;
            if (index >= grid->chart->panel_count) {
                break;
            }
            PanelLayout *layout = &panels[count++];
            double left = floor((double)column * (grid->cell_width + GRID_COLUMN_GAP));
            layout->cell = (Rect){left, top, grid->cell_width, floor(y) - top};
            layout->caption = grid_caption(grid, index);
            layout->plot.panel = &grid->chart->panels[index];
            layout->plot.horizontal = grid_is_horizontal(grid, layout->plot.panel);
            layout->plot.area.y = top + heights.above;
            layout->plot.area.height = layout->cell.height - heights.above - heights.below;
        }
        y += GRID_ROW_GAP;
    }
    return count;
}

/* Lines end at their last point, and so do bands among them, but not bars. */
static bool ends_at_last_point(const Chart *chart)
{
    bool has_lines = false;
    for (size_t i = 0; i < chart->panel_count; i++) {
        for (const Panel *layer = &chart->panels[i]; layer != NULL; layer = layer->overlay) {
            if (layer->mark->can_lie_down) {
                return false;
            }
            has_lines |= mark_is_line(layer->mark);
        }
    }
    return has_lines;
}

/* Fills in each panel's extent, and returns that of the whole chart. */
static Extent measure_panels(Extent *extents, const Chart *chart)
{
    bool ends_early = ends_at_last_point(chart);
    Extent all = {.x = RANGE_EMPTY, .y = RANGE_EMPTY, .y2 = RANGE_EMPTY};
    for (size_t i = 0; i < chart->panel_count; i++) {
        extents[i] = extent_of_panel(&chart->x, &chart->panels[i]);
        Range xs = extents[i].x;
        xs.high = ends_early && !range_is_empty(xs) ? fmax(xs.low, extents[i].last_start) : xs.high;
        all.x = range_union(all.x, xs);
        const Mark *mark = chart->panels[i].mark;
        bool has_values = !mark->has_lanes || mark->is_colored_by_value;
        all.y = range_union(all.y, has_values ? extents[i].y : RANGE_EMPTY);
        all.y2 = range_union(all.y2, extents[i].y2);
    }
    return all;
}

/* Fits the rulers to the whole chart's data, and returns its range in x. */
static Range fit_panels(PanelLayout *panels, size_t count, const Chart *chart)
{
    Extent *extents = mem_allocate(chart->panel_count, sizeof *extents);
    Extent all = measure_panels(extents, chart);
    Gutters gutters = {0};
    for (PanelLayout *layout = panels; layout < panels + count; layout++) {
        layout->extent = extents[layout->plot.panel - chart->panels];
        Extent data = chart->share_y ? all : layout->extent;
        data.x = all.x;
        panel_fit_beside(layout, chart, &data);
        Gutters own = panel_gutters(layout);
        gutters = (Gutters){fmax(gutters.left, own.left), fmax(gutters.right, own.right)};
    }
    for (PanelLayout *layout = panels; layout < panels + count; layout++) {
        panel_fit_across(layout, chart, gutters);
    }
    free(extents);
    return all.x;
}

/* The days and the zone, which the ticks leave out. */
static const char *time_caption(const Chart *chart, Range xs)
{
    const char *format = "%Y-%m-%d";
    const Axis *axis = &chart->x;
    PrBuffer text = {0};
    PrBuffer last = {0};
    time_append(&text, time_of_seconds(isnan(axis->min) ? xs.low : axis->min), chart->zone, format);
    /* Bars or cells that end at midnight hold nothing of the next day. */
    const Panel *panel = chart->panels;
    bool has_cells =
        panel->series_count > 0 && panel->series->width > 0 && !ends_at_last_point(chart);
    PrTime end = time_of_seconds(isnan(axis->max) ? xs.high : axis->max);
    time_append(&last, end - has_cells, chart->zone, format);
    if (!text_equal(text.data, last.data)) {
        buffer_format(&text, " to %s", last.data);
    }
    buffer_format(&text, ", %s", zone_name(chart->zone));
    if (axis->label != NULL && !text_list_has("time, timestamp, date", axis->label)) {
        buffer_format(&text, " · %s", axis->label);
    }
    buffer_release(&last);
    return buffer_intern(&text);
}

static const char *foot_caption(const Grid *grid, Range xs)
{
    const Chart *chart = grid->chart;
    if (grid_is_horizontal(grid, &chart->panels[0])) {
        return grid_caption(grid, 0).foot;
    }
    if (chart->x.kind == AXIS_TIME) {
        return range_is_empty(xs) ? NULL : time_caption(chart, xs);
    }
    return axis_caption(&chart->x);
}

static void add_foot(Scene *scene, const Figure *figure, Rect room, const char *caption,
                     bool shaded)
{
    const double gap = 16;
    Color color = figure->theme->faint_text;
    Spot at = {room.x + room.width / 2, rect_bottom(room) - font_line_height(FONT_TICK) / 2};
    caption = font_fit(FONT_TICK, caption, room.width, ELLIPSIS_MIDDLE);
    Label middle = label_at(at, ALIGN_CENTER, FONT_TICK, color, caption);
    at.x = rect_right(room);
    Label key = label_at(at, ALIGN_RIGHT, FONT_TICK, color,
                         shaded ? "Line: local mean. Shade: lowest to highest" : NULL);
    if (key.box.width > 0 && middle.box.width + gap + key.box.width <= room.width) {
        middle.box.x = room.x;
        scene_label(scene, key);
    }
    scene_label(scene, middle);
}

Scene layout_figure(const Figure *figure, double height)
{
    Scene scene = {0};
    const Chart *chart = figure->chart;
    Rows rows = measure_rows(figure);
    double top = add_head(&scene, figure);
    PanelLayout *panels = mem_allocate(chart->panel_count, sizeof *panels);
    size_t count = place_cells(panels, &rows, (Rect){0, top, figure->width, height - top});
    for (size_t i = 0; i < count; i++) {
        panels[i].plot.scene = &scene;
        panels[i].plot.theme = figure->theme;
    }
    Range xs = fit_panels(panels, count, chart);
    bool shaded = false;
    for (size_t i = 0; i < count; i++) {
        panel_draw(&panels[i]);
        shaded |= panels[i].plot.shaded;
    }
    if (count > 0 && has_foot(&rows.grid)) {
        double left = panels[0].plot.area.x;
        Rect foot = {left, rect_bottom(panels[count - 1].cell), figure->width - left, FOOT_HEIGHT};
        add_foot(&scene, figure, foot, foot_caption(&rows.grid, xs), shaded);
    }
    free(panels);
    return scene;
}
