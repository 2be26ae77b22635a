#include "render/chart/panel.h"

#include "base/intern.h"
#include "render/chart/marks/marks.h"
#include "render/chart/rules.h"
#include "render/chart/typefaces.h"
#include "text/text.h"
#include <perfreport/kit.h>

enum {
    CAPTION_GAP = 10,
    RIGHT_MARGIN = 14,
    FIGURE_MARGIN = 58, /* for the figure at the end of a horizontal bar */
    MARKER_INSET = 10,
    MARK_OVERHANG = 5 /* a line or a dot on the edge of the plot is drawn whole */
};

static Axis lane_axis(Scene *scene, const Panel *panel)
{
    const char **names = arena_allocate(&scene->arena, panel->series_count, sizeof *names);
    for (size_t i = 0; i < panel->series_count; i++) {
        bool named_above = panel->series_count == 1 && panel->series[i].name != NULL &&
                           pr_text_starts(pr_text_of(panel->title), panel->series[i].name);
        names[i] = named_above ? NULL : panel->series[i].name;
    }
    return (Axis){
        .kind = AXIS_CATEGORY, .categories = names, .category_count = panel->series_count};
}

void panel_fit_beside(PanelLayout *layout, const Chart *chart, Range xs, Range ys)
{
    Plot *plot = &layout->plot;
    const Panel *panel = plot->panel;
    plot->x = (Ruler){
        .axis = chart->x, .zone = chart->zone, .range = extent_settle_places(&chart->x, xs)};
    plot->y = (Ruler){.axis = panel->y, .zone = chart->zone, .round_ends = true};
    if (panel->mark->has_lanes) {
        plot->values = extent_settle(&panel->y, ys);
        plot->y.axis = lane_axis(plot->scene, panel);
        plot->y.range = extent_settle(&plot->y.axis, RANGE_EMPTY);
    } else {
        plot->y.range = extent_settle_values(panel, ys);
    }
    ruler_fit_beside(plot->horizontal ? &plot->x : &plot->y, plot->area.y, rect_bottom(plot->area),
                     plot->horizontal);
}

double panel_gutter(const PanelLayout *layout)
{
    const double largest_share = 0.42;
    const Plot *plot = &layout->plot;
    return fmin(ruler_gutter(plot->horizontal ? &plot->x : &plot->y),
                floor(layout->cell.width * largest_share));
}

static bool has_markers(const Chart *chart)
{
    for (const Panel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++) {
        if (panel->markers || mark_type(panel)->swatch == SWATCH_DOT) {
            return true;
        }
    }
    return false;
}

void panel_fit_across(PanelLayout *layout, const Chart *chart, double gutter)
{
    Plot *plot = &layout->plot;
    bool figures = plot->horizontal && mark_type(plot->panel)->shows_figures;
    double margin = figures ? fmin(FIGURE_MARGIN, layout->cell.width / 5) : RIGHT_MARGIN;
    plot->area.x = layout->cell.x + gutter;
    plot->area.width = fmax(floor(layout->cell.width - gutter - margin), 4 * MARKER_INSET);
    plot->label_room =
        (Rect){plot->area.x, plot->area.y - GRID_PLOT_MARGIN,
               rect_right(layout->cell) - plot->area.x, plot->area.height + GRID_PLOT_MARGIN};
    bool inset = !plot->horizontal && chart->x.kind != AXIS_CATEGORY && has_markers(chart);
    ruler_fit_across(plot->horizontal ? &plot->y : &plot->x,
                     plot->area.x + (inset ? MARKER_INSET : 0),
                     rect_right(plot->area) - (inset ? MARKER_INSET : 0));
}

static const char *caption_detail(const PanelLayout *layout)
{
    size_t count = layout->extent.unplaced;
    if (count == 0) {
        return layout->caption.detail;
    }
    const char *before = layout->caption.detail != NULL ? layout->caption.detail : "log scale";
    return intern_format("%s; %zu value%s ≤ 0 not shown", before, count, pr_plural((int64_t)count));
}

static void add_caption(const PanelLayout *layout)
{
    const Plot *plot = &layout->plot;
    Rect room = {layout->cell.x, layout->cell.y, layout->cell.width, GRID_TITLE_HEIGHT};
    if (rect_bottom(room) > plot->label_room.y) {
        return;
    }
    if (mark_type(plot->panel)->add_key != NULL && !range_is_empty(layout->extent.y)) {
        room.width -= mark_type(plot->panel)->add_key(plot, room) + CAPTION_GAP;
    }
    Spot at = {room.x, room.y + room.height / 2};
    const char *text =
        font_fit(FONT_PANEL_TITLE, layout->caption.title, room.width, ELLIPSIS_MIDDLE);
    Label title = label_at(at, ALIGN_LEFT, FONT_PANEL_TITLE, plot->theme->text, text);
    scene_label(plot->scene, title);

    const double shortest_detail = 48;
    at.x += title.box.width > 0 ? title.box.width + CAPTION_GAP : 0;
    if (rect_right(room) - at.x >= shortest_detail) {
        text = font_fit(FONT_CHART_NOTE, caption_detail(layout), rect_right(room) - at.x,
                        ELLIPSIS_END);
        scene_label(plot->scene,
                    label_at(at, ALIGN_LEFT, FONT_CHART_NOTE, plot->theme->soft_text, text));
    }
}

static void add_rulers(const PanelLayout *layout)
{
    const Plot *plot = &layout->plot;
    const Ruler *across = plot->horizontal ? &plot->y : &plot->x;
    const Ruler *beside = plot->horizontal ? &plot->x : &plot->y;
    Rect cell = layout->cell;
    Rect area = plot->area;
    ruler_label_beside(plot->scene, plot->theme, beside,
                       (Rect){cell.x, area.y, area.x - cell.x, area.height});
    ruler_label_across(
        plot->scene, plot->theme, across,
        (Rect){cell.x, rect_bottom(area), cell.width, rect_bottom(cell) - rect_bottom(area)});

    const double tick_length = 4;
    for (size_t i = 0; i < across->ticks.count && !plot->horizontal; i++) {
        double x = round(scale_place(&across->scale, across->ticks.items[i].value));
        scene_box(plot->scene, LAYER_GRID, (Rect){x, rect_bottom(area) + 1, 1, tick_length},
                  plot->theme->border);
    }
    if (!plot->panel->mark->has_lanes) {
        ruler_grid(plot->scene, plot->theme, beside, area, false);
        ruler_grid(plot->scene, plot->theme, across, area, true);
    }
}

static void add_marks(Plot *plot)
{
    plot->scene->clip = rect_grown(plot->area, plot->panel->mark->has_lanes ? 1 : MARK_OVERHANG);
    mark_type(plot->panel)->draw(plot);
    plot->scene->clip = (Rect){0};
}

static void add_emptiness(const Plot *plot)
{
    Rect area = plot->area;
    scene_add(plot->scene, (Shape){SHAPE_ROUNDED_BOX, LAYER_SHADE, plot->theme->surface, 4,
                                   .boxes = &area, .count = 1});
    Spot middle = {area.x + area.width / 2, area.y + area.height / 2};
    Label label = label_at(middle, ALIGN_CENTER, FONT_TICK, plot->theme->faint_text, "No data");
    if (plot_has_room(plot, label)) {
        scene_label(plot->scene, label);
    }
}

void panel_draw(PanelLayout *layout)
{
    Plot *plot = &layout->plot;
    plot->first_label = plot->scene->label_count;
    add_caption(layout);
    if (range_is_empty(layout->extent.x) || range_is_empty(layout->extent.y)) {
        plot->area.width += plot->area.x - layout->cell.x;
        plot->area.x = plot->label_room.x = layout->cell.x;
        plot->label_room.width = layout->cell.width;
        add_emptiness(plot);
        return;
    }
    add_rulers(layout);
    add_marks(plot);
    rules_draw(plot);
}
