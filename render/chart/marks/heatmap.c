#include "render/chart/marks/lanes.h"
#include "render/chart/marks/marks.h"
#include "render/chart/typefaces.h"
#include "table/unit.h"

enum {
    LEVELS = 48,
    COLUMN_WIDTH = 2,  /* narrower cells are merged into columns */
    FRAMED_WIDTH = 12, /* wider ones stand apart */
    KEY_WIDTH = 96,
    KEY_HEIGHT = 8,
    KEY_GAP = 6
};

typedef struct Heat {
    const Plot *plot;
    Scale levels;
    Cells cells[LEVELS];
    bool figures_fit;
} Heat;

static Color color_of_level(const Theme *theme, size_t level)
{
    return theme_ramp(theme, (double)level / (LEVELS - 1));
}

static size_t level_of(const Heat *heat, double value)
{
    return (size_t)clamp(scale_place(&heat->levels, value), 0, LEVELS - 1);
}

static bool is_shown(const Heat *heat, const Point *point, Range span)
{
    return is_placeable(point->y, heat->levels.log) && !range_is_empty(span);
}

static const char *figure_of(const Plot *plot, double value)
{
    const char *unit = plot->panel->y.unit;
    return unit_figure(value, ticks_omit_unit(unit) ? NULL : unit);
}

static void add_figure(Heat *heat, Range span, Range lane, double value)
{
    const double padding = 6;
    const double narrowest = 24;
    const Plot *plot = heat->plot;
    heat->figures_fit &= range_size(span) >= narrowest;
    if (heat->figures_fit) {
        Color color = theme_text_on(color_of_level(plot->theme, level_of(heat, value)));
        Label label = label_at((Spot){range_middle(span), range_middle(lane)}, ALIGN_CENTER,
                               FONT_TICK, color, figure_of(plot, value));
        heat->figures_fit = label.box.width + padding <= range_size(span) &&
                            label.box.height <= range_size(lane) && plot_has_room(plot, label);
        scene_label(plot->scene, label);
    }
}

static void add_cells(Heat *heat, size_t index)
{
    const Plot *plot = heat->plot;
    const Series *series = &plot->panel->series[index];
    Range lane = lanes_place(plot, index, 1, 1);
    for (size_t i = 0; i < series->count; i++) {
        const Point *point = &series->points[i];
        Range span = lanes_span(plot, series, i);
        if (is_shown(heat, point, span)) {
            add_figure(heat, span, lane, point->y);
            span.high -= range_size(span) >= FRAMED_WIDTH ? 1 : 0;
            cells_add(&heat->cells[level_of(heat, point->y)], span, lane);
        }
    }
}

typedef struct Column {
    double sum;
    double count;
} Column;

/* Several series as one lane of narrow columns, each the mean of the cells that touch it. */
static void add_columns(Heat *heat, size_t first, size_t series_count)
{
    const Plot *plot = heat->plot;
    double count = ceil(plot->area.width / COLUMN_WIDTH);
    Column *columns = mem_allocate((size_t)count, sizeof *columns);
    for (size_t s = first; s < first + series_count; s++) {
        const Series *series = &plot->panel->series[s];
        for (size_t i = 0; i < series->count; i++) {
            const Point *point = &series->points[i];
            Range span = lanes_span(plot, series, i);
            double from = floor((span.low - plot->area.x) / COLUMN_WIDTH);
            double to = fmax(from + 1, ceil((span.high - plot->area.x) / COLUMN_WIDTH));
            size_t end = is_shown(heat, point, span) ? (size_t)clamp(to, 0, count) : 0;
            for (size_t c = (size_t)clamp(from, 0, count); c < end; c++) {
                columns[c] = (Column){columns[c].sum + point->y, columns[c].count + 1};
            }
        }
    }
    Range lane = lanes_place(plot, first, series_count, 1);
    for (size_t c = 0; c < (size_t)count; c++) {
        double left = plot->area.x + (double)c * COLUMN_WIDTH;
        if (columns[c].count > 0) {
            cells_add(&heat->cells[level_of(heat, columns[c].sum / columns[c].count)],
                      (Range){left, left + COLUMN_WIDTH}, lane);
        }
    }
    free(columns);
    heat->figures_fit = false;
}

static bool has_narrow_cells(const Plot *plot, const Series *series)
{
    return series->count > 0 && !(range_size(plot_span(plot, series->points[series->count - 1].x,
                                                       series->width)) >= COLUMN_WIDTH);
}

static void draw(Plot *plot)
{
    const Panel *panel = plot->panel;
    Heat heat = {plot, scale_make(plot->values, panel->y.log, 0, LEVELS), .figures_fit = true};
    size_t labels_before = plot->scene->label_count;
    size_t merged = (size_t)ceil(1 / plot->y.scale.slope);
    for (size_t i = 0; i < panel->series_count; i += merged) {
        if (merged > 1 || has_narrow_cells(plot, &panel->series[i])) {
            add_columns(&heat, i,
                        merged < panel->series_count - i ? merged : panel->series_count - i);
        } else {
            add_cells(&heat, i);
        }
    }
    /* Figures in only some cells would look like emphasis. */
    if (!heat.figures_fit) {
        plot->scene->label_count = labels_before;
    }
    for (size_t level = 0; level < LEVELS; level++) {
        shapes_add_cells(plot_sheet(plot, LAYER_DATA), &heat.cells[level],
                         color_of_level(plot->theme, level));
    }
}

static double add_key(const Plot *plot, Rect room)
{
    Color color = plot->theme->soft_text;
    Spot at = {fmin(rect_right(room), rect_right(plot->area)), room.y + room.height / 2};
    Label high = label_at(at, ALIGN_RIGHT, FONT_TICK, color, figure_of(plot, plot->values.high));
    double width = room.width > 4 * KEY_WIDTH ? KEY_WIDTH : KEY_WIDTH / 2;
    double left = floor(high.box.x - KEY_GAP - width);
    at.x = left - KEY_GAP;
    Label low = label_at(at, ALIGN_RIGHT, FONT_TICK, color, figure_of(plot, plot->values.low));
    if (low.box.x < room.x) {
        return 0;
    }
    scene_label(plot->scene, low);
    scene_label(plot->scene, high);
    for (size_t level = 0; level < LEVELS; level++) {
        Rect step = {left + (double)level * width / LEVELS, at.y - KEY_HEIGHT / 2.0, width / LEVELS,
                     KEY_HEIGHT};
        scene_add(plot->scene, (Shape){SHAPE_CELLS, LAYER_DATA, color_of_level(plot->theme, level),
                                       .boxes = &step, .count = 1});
    }
    return rect_right(room) - low.box.x;
}

const MarkType HEATMAP_MARK = {
    .mark = {"heatmap", "Heat map", STATISTIC_CELLS, .has_lanes = true,
             .is_colored_by_value = true},
    .draw = draw,
    .add_key = add_key,
    .is_live = true,
};
