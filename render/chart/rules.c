#include "render/chart/rules.h"

#include "base/memory.h"
#include "render/chart/typefaces.h"

enum { LABEL_GAP = 5, MOST_LABEL_ROWS = 3, MOST_ROWS_ABOVE = 2, LONGEST_LABEL = 220 };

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

static int rows_above(const Panel *panel)
{
    int most = panel->mark->has_lanes ? 1 : panel->has_events ? MOST_ROWS_ABOVE : 0;
    int rows = 0;
    for (size_t i = 0; rows < most && i < panel->annotation_count; i++) {
        rows += panel->annotations[i].label != NULL;
    }
    return rows;
}

double rules_headroom(const Panel *panel)
{
    return rows_above(panel) * ceil(font_line_height(FONT_TICK));
}

/* Rows are counted upwards from 1, which lies on the plot. */
static Label upright_label(const Plot *plot, double x, int row, bool left, Color color,
                           const char *text)
{
    double top = plot->area.y + (rows_above(plot->panel) > 0 && !plot->horizontal ? -1 : 1);
    Spot at = {left ? x - LABEL_GAP : x + LABEL_GAP,
               top - (row - 0.5) * ceil(font_line_height(FONT_TICK))};
    return label_at(at, left ? ALIGN_RIGHT : ALIGN_LEFT, FONT_TICK, color, text);
}

/* How many rows above the plot a line reaches, for each pixel across it. */
typedef struct Reaches {
    int *rows;
    size_t count;
} Reaches;

static int *reach_at(const Plot *plot, Reaches reaches, double x)
{
    return &reaches.rows[(size_t)clamp(x - plot->area.x, 0, (double)reaches.count - 1)];
}

static bool crosses_line(const Plot *plot, Reaches reaches, Rect box, int row)
{
    const int *last = reach_at(plot, reaches, rect_right(box));
    for (const int *reach = reach_at(plot, reaches, box.x); reach <= last; reach++) {
        if (*reach >= row) {
            return true;
        }
    }
    return false;
}

/* Beside its line, to the right or else to the left: above the plot and clear of other lines if it
 * can be, or else in the highest place that is free. Returns the row that the line must reach. */
static int label_upright(const Plot *plot, Reaches reaches, double x, Color color, const char *text)
{
    int above = plot->horizontal ? 0 : rows_above(plot->panel);
    for (int place = 0; place < 2 * above; place++) {
        int row = 1 + place / 2;
        Label label = upright_label(plot, x, row, place % 2 == 1, color, text);
        if (!crosses_line(plot, reaches, label.box, row) && try_label(plot, label)) {
            return row;
        }
    }
    for (int place = 0; place < (plot->panel->mark->has_lanes ? 2 : 2 * MOST_LABEL_ROWS); place++) {
        int row = above - place / 2;
        if (try_label(plot, upright_label(plot, x, row, place % 2 == 1, color, text))) {
            return row;
        }
    }
    return 0;
}

/* NaN if the rule lies outside the plot. */
static double place_of(const Rule *rule, const Ruler *ruler)
{
    bool within = rule->at >= ruler->ticks.range.low && rule->at <= ruler->ticks.range.high;
    return within ? round(scale_place(&ruler->scale, rule->at)) + 0.5 : (double)NAN;
}

static Reaches first_reaches(const Plot *plot, const Rule *rules, size_t count, const Ruler *ruler)
{
    Reaches reaches = {.count = (size_t)plot->area.width + 1};
    reaches.rows = mem_allocate(reaches.count, sizeof *reaches.rows);
    for (size_t i = 0; i < count; i++) {
        double place = place_of(&rules[i], ruler);
        if (!isnan(place)) {
            *reach_at(plot, reaches, place) = rows_above(plot->panel) > 0;
        }
    }
    return reaches;
}

static void add_rules(const Plot *plot, const Rule *rules, size_t count, const Ruler *ruler,
                      bool upright, Color color)
{
    Rect area = plot->area;
    Pen pen = {color_with_opacity(color, 0.8), 1, true};
    double longest = fmin(LONGEST_LABEL, area.width / 2 - 2 * LABEL_GAP);
    Reaches reaches = first_reaches(plot, rules, upright ? count : 0, ruler);
    double before = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double place = place_of(&rules[i], ruler);
        if (isnan(place) || place == before) {
            continue;
        }
        before = place;
        const char *label = rules[i].label;
        const char *text = label != NULL ? font_fit(FONT_TICK, label, longest, ELLIPSIS_END) : NULL;
        Spot from = {area.x, place};
        Spot to = {rect_right(area), place};
        if (upright) {
            int row = text != NULL ? label_upright(plot, reaches, place, color, text) : 0;
            int *reach = reach_at(plot, reaches, place);
            *reach = row > *reach ? row : *reach;
            from = (Spot){place, area.y - *reach * ceil(font_line_height(FONT_TICK))};
            to = (Spot){place, rect_bottom(area)};
        } else if (text != NULL) {
            label_level(plot, place, color, text);
        }
        scene_segment(plot->scene, LAYER_DATA, from, to, pen);
    }
    free(reaches.rows);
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
