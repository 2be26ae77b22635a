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
    size_t *highlights = arena_allocate(&scene->arena, panel->series_count, sizeof *highlights);
    for (size_t i = 0; i < panel->series_count; i++) {
        bool named_above = panel->series_count == 1 && panel->series[i].name != NULL &&
                           pr_text_starts(pr_text_of(panel->title), panel->series[i].name);
        names[i] = named_above ? NULL : panel->series[i].name;
        highlights[i] = panel->series[i].highlight;
    }
    return (Axis){.kind = AXIS_CATEGORY,
                  .categories = names,
                  .category_count = panel->series_count,
                  .highlights = highlights};
}

/* How far the middle of the panel's bars lies from their x. Folded points are drawn there anyway.
 */
static double bars_offset(const Plot *plot)
{
    bool has_shift = plot->x.axis.kind != AXIS_CATEGORY && !plot->x.scale.log;
    for (const Panel *layer = plot->panel; has_shift && layer != NULL; layer = layer->overlay) {
        if (layer->mark->can_lie_down && layer->series_count > 0 && !layer->series->folded) {
            return layer->series->width / 2;
        }
    }
    return 0;
}

void panel_fit_beside(PanelLayout *layout, const Chart *chart, const Extent *data)
{
    Plot *plot = &layout->plot;
    const Panel *panel = plot->panel;
    plot->x = (Ruler){
        .axis = chart->x, .zone = chart->zone, .range = extent_settle_places(&chart->x, data->x)};
    const double shortest_day_s = 23 * 3600;
    plot->x.only_days = chart->x.kind == AXIS_TIME && 2 * bars_offset(plot) >= shortest_day_s;
    plot->y = (Ruler){.axis = panel->y, .zone = chart->zone, .round_ends = true};
    if (panel->mark->has_lanes) {
        plot->values = extent_settle(&panel->y, data->y);
        plot->y.axis = lane_axis(plot->scene, panel);
        plot->y.range = extent_settle(&plot->y.axis, RANGE_EMPTY);
    } else {
        plot->y.range = extent_settle_values(panel, false, data->y);
    }
    ruler_fit_beside(plot->horizontal ? &plot->x : &plot->y, plot->area.y, rect_bottom(plot->area),
                     plot->horizontal);
    const Axis *second = panel_second_axis(panel);
    if (second != NULL) {
        layout->second = (Ruler){*second, chart->zone, extent_settle_values(panel, true, data->y2),
                                 .round_ends = true};
        ruler_fit_opposite(&layout->second, &plot->y, plot->area.y, rect_bottom(plot->area));
    }
}

Gutters panel_gutters(const PanelLayout *layout)
{
    const double largest_share = 0.42;
    const Plot *plot = &layout->plot;
    double widest = floor(layout->cell.width * largest_share);
    double right = layout->second.ticks.count > 0 ? ruler_gutter(&layout->second) : 0;
    return (Gutters){fmin(ruler_gutter(plot->horizontal ? &plot->x : &plot->y), widest),
                     fmin(right, floor(widest / 2))};
}

static bool has_markers(const Chart *chart)
{
    for (const Panel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++) {
        for (const Panel *layer = panel; layer != NULL; layer = layer->overlay) {
            bool has_caps =
                layer->mark->is_thin && layer->series_count > 0 && layer->series[0].has_error_bars;
            if (layer->markers || has_caps || mark_type(layer)->swatch == SWATCH_DOT) {
                return true;
            }
        }
    }
    return false;
}

void panel_fit_across(PanelLayout *layout, const Chart *chart, Gutters gutters)
{
    Plot *plot = &layout->plot;
    bool figures = plot->horizontal && mark_type(plot->panel)->shows_figures;
    double margin =
        figures ? fmin(FIGURE_MARGIN, layout->cell.width / 5) : fmax(gutters.right, RIGHT_MARGIN);
    plot->area.x = layout->cell.x + gutters.left;
    plot->area.width = fmax(floor(layout->cell.width - gutters.left - margin), 4 * MARKER_INSET);
    double above = GRID_PLOT_MARGIN + rules_headroom(plot->panel);
    plot->label_room = (Rect){plot->area.x, plot->area.y - above,
                              rect_right(layout->cell) - plot->area.x, plot->area.height + above};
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
    if (layout->caption.second != NULL) {
        const char *fitted =
            font_fit(FONT_CHART_NOTE, layout->caption.second, room.width / 2, ELLIPSIS_END);
        Label second = label_at((Spot){rect_right(room), room.y + room.height / 2}, ALIGN_RIGHT,
                                FONT_CHART_NOTE, plot->theme->soft_text, fitted);
        scene_label(plot->scene, second);
        room.width -= second.box.width + CAPTION_GAP;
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

    ruler_label_opposite(
        plot->scene, plot->theme, &layout->second,
        (Rect){rect_right(area), area.y, rect_right(cell) - rect_right(area), area.height});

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

/* A tint behind each category that a finding is about. */
static void add_highlights(const Plot *plot)
{
    const Axis *axis = &plot->x.axis;
    Rect area = plot->area;
    Range along =
        plot->horizontal ? (Range){area.x, rect_right(area)} : (Range){area.y, rect_bottom(area)};
    for (size_t i = 0; axis->highlights != NULL && i < axis->category_count; i++) {
        if (axis->highlights[i] > 0) {
            scene_box(plot->scene, LAYER_SHADE,
                      plot_rect(plot, plot_span(plot, (double)i, 0), along),
                      theme_highlight(plot->theme));
        }
    }
}

/* Lines and dots go through the middle of the bars that share their x. */
static void add_marks(PanelLayout *layout)
{
    Plot *plot = &layout->plot;
    plot->scene->clip = rect_grown(plot->area, plot->panel->mark->has_lanes ? 1 : MARK_OVERHANG);
    for (const Panel *layer = plot->panel; layer != NULL; layer = layer->overlay) {
        Plot own = *plot;
        own.panel = layer;
        own.y = layer->is_on_second_axis ? layout->second : plot->y;
        own.x.scale.low -= layer->mark->can_lie_down ? 0 : bars_offset(plot);
        own.is_shared = plot->panel->overlay != NULL;
        mark_type(layer)->draw(&own);
        plot->shaded |= own.shaded;
    }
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
    if (range_is_empty(layout->extent.x) ||
        range_is_empty(range_union(layout->extent.y, layout->extent.y2))) {
        plot->area.width += plot->area.x - layout->cell.x;
        plot->area.x = plot->label_room.x = layout->cell.x;
        plot->label_room.width = layout->cell.width;
        add_emptiness(plot);
        return;
    }
    add_rulers(layout);
    add_highlights(plot);
    add_marks(layout);
    rules_draw(plot);
}
