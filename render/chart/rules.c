#include "render/chart/rules.h"

#include "render/chart/typefaces.h"

enum { LABEL_GAP = 5, MOST_LABEL_ROWS = 3, LONGEST_LABEL = 220 };

/* On a patch of background, so that it can be read over the data. */
static bool try_label(const Plot *plot, Label label)
{
    const double opacity = 0.85;
    if (!plot_has_room(plot, label) || rect_right(label.box) > rect_right(plot->area)) {
        return false;
    }
    Rect patch = {label.box.x - 3, label.box.y, label.box.width + 6, label.box.height};
    scene_add(plot->scene, (Shape){SHAPE_ROUNDED_BOX, LAYER_FRONT,
                                   color_with_opacity(plot->theme->background, opacity), 3,
                                   .boxes = &patch, .count = 1});
    scene_label(plot->scene, label);
    return true;
}

/* At the right end if it can be, above the line or else below. */
static void label_level(const Plot *plot, double y, Color color, const char *text)
{
    double offset = font_line_height(FONT_TICK) / 2 + 2;
    for (int place = 0; place < 4; place++) {
        bool left = place >= 2;
        Spot at = {left ? plot->area.x + LABEL_GAP : rect_right(plot->area) - LABEL_GAP,
                   place % 2 == 0 ? y - offset : y + offset};
        if (try_label(plot,
                      label_at(at, left ? ALIGN_LEFT : ALIGN_RIGHT, FONT_TICK, color, text))) {
            return;
        }
    }
}

double rules_headroom(const Panel *panel)
{
    for (size_t i = 0; (panel->mark->has_lanes || panel->has_events) && i < panel->annotation_count;
         i++) {
        if (panel->annotations[i].label != NULL) {
            return ceil(font_line_height(FONT_TICK));
        }
    }
    return 0;
}

/* At the top if it can be, to the right of the line or else to its left. */
static void label_upright(const Plot *plot, double x, Color color, const char *text)
{
    double line_height = ceil(font_line_height(FONT_TICK));
    double headroom = plot->horizontal ? 0 : rules_headroom(plot->panel);
    double top = headroom > 0 ? plot->area.y - headroom - 1 : plot->area.y + 1;
    for (int place = 0; place < (plot->panel->mark->has_lanes ? 2 : 2 * MOST_LABEL_ROWS); place++) {
        bool left = place % 2 == 1;
        int row = place / 2;
        Spot at = {left ? x - LABEL_GAP : x + LABEL_GAP, top + (row + 0.5) * line_height};
        if (try_label(plot,
                      label_at(at, left ? ALIGN_RIGHT : ALIGN_LEFT, FONT_TICK, color, text))) {
            return;
        }
    }
}

static void add_rules(const Plot *plot, const Rule *rules, size_t count, const Ruler *ruler,
                      bool upright, Color color)
{
    Rect area = plot->area;
    Pen pen = {color_with_opacity(color, 0.8), 1, true};
    double before = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double place = round(scale_place(&ruler->scale, rules[i].at)) + 0.5;
        bool within =
            rules[i].at >= ruler->ticks.range.low && rules[i].at <= ruler->ticks.range.high;
        if (!within || place == before) {
            continue;
        }
        before = place;
        scene_segment(
            plot->scene, LAYER_DATA,
            upright ? (Spot){place, area.y - rules_headroom(plot->panel)} : (Spot){area.x, place},
            upright ? (Spot){place, rect_bottom(area)} : (Spot){rect_right(area), place}, pen);
        if (rules[i].label != NULL) {
            double longest = fmin(LONGEST_LABEL, area.width / 2 - 2 * LABEL_GAP);
            const char *text = font_fit(FONT_TICK, rules[i].label, longest, ELLIPSIS_END);
            (upright ? label_upright : label_level)(plot, place, color, text);
        }
    }
}

void rules_draw(const Plot *plot)
{
    const Panel *panel = plot->panel;
    if (!panel->mark->has_lanes) {
        add_rules(plot, panel->thresholds, panel->threshold_count, &plot->y, plot->horizontal,
                  plot->theme->severity[PR_CRITICAL]);
    }
    add_rules(plot, panel->annotations, panel->annotation_count, &plot->x, !plot->horizontal,
              plot->theme->soft_text);
}
