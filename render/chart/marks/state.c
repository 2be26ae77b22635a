#include "render/chart/marks/lanes.h"
#include "render/chart/marks/marks.h"
#include "render/chart/typefaces.h"

/* A flag that was on for part of a cell is paler, in so many grades. */
enum { GRADES = 4 };

/* However brief, a state is as wide as this. */
static const double NARROWEST = 1.5;

static Range lane_of(const Plot *plot, size_t index)
{
    return lanes_place(plot, index, 1, plot->y.scale.slope > 20 ? 4 : 2);
}

/* Returns whether the flag was ever on. */
static bool add_flag(const Plot *plot, size_t index)
{
    const double palest = 0.4;
    const Series *series = &plot->panel->series[index];
    Range lane = lane_of(plot, index);
    Cells known = {0};
    Cells grades[GRADES] = {0};
    bool ever = false;
    for (size_t i = 0; i < series->count; i++) {
        const Point *point = &series->points[i];
        Range span = lanes_span(plot, series, i);
        if (isnan(point->y) || range_is_empty(span)) {
            continue;
        }
        cells_add(&known, span, lane);
        if (point->y > 0) {
            span.high = fmax(span.high, span.low + NARROWEST);
            cells_add(&grades[lround(fmin(point->y, 1) * (GRADES - 1))], span, lane);
            ever = true;
        }
    }
    shapes_add_cells(plot_sheet(plot, LAYER_SHADE), &known,
                     color_mix(plot->theme->surface, plot->theme->grid, 0.4));
    for (size_t grade = 0; grade < GRADES; grade++) {
        double strength = palest + (1 - palest) * (double)grade / (GRADES - 1);
        shapes_add_cells(
            plot_sheet(plot, LAYER_DATA), &grades[grade],
            color_mix(plot->theme->surface, series_color(plot->theme, series), strength));
    }
    return ever;
}

static void draw_flags(const Plot *plot)
{
    bool ever = false;
    for (size_t i = 0; i < plot->panel->series_count; i++) {
        ever |= add_flag(plot, i);
    }
    Spot middle = {plot->area.x + plot->area.width / 2, plot->area.y + plot->area.height / 2};
    Label label = label_at(middle, ALIGN_CENTER, FONT_TICK, plot->theme->faint_text, "Never on");
    label.box.y = fmin(label.box.y, rect_bottom(plot->area) - label.box.height);
    if (!ever && plot_has_room(plot, label)) {
        scene_label(plot->scene, label);
    }
}

static void draw_states(const Plot *plot)
{
    const Panel *panel = plot->panel;
    Cells *states = mem_allocate(panel->state_count, sizeof *states);
    for (size_t s = 0; s < panel->series_count; s++) {
        const Series *series = &panel->series[s];
        Range lane = lane_of(plot, s);
        for (size_t i = 0; i < series->count; i++) {
            const Point *point = &series->points[i];
            Range span = lanes_span(plot, series, i);
            if (point->y >= 0 && point->y < (double)panel->state_count && !range_is_empty(span)) {
                span.high = fmax(span.high, span.low + 0.5);
                cells_add(&states[(size_t)point->y], span, lane);
            }
        }
    }
    for (size_t i = 0; i < panel->state_count; i++) {
        shapes_add_cells(plot_sheet(plot, LAYER_DATA), &states[i], theme_series(plot->theme, i));
    }
    free(states);
}

static void draw(Plot *plot)
{
    if (plot->panel->state_count > 0) {
        draw_states(plot);
    } else {
        draw_flags(plot);
    }
}

const MarkType STATE_MARK = {
    .mark = {"state", "Timeline", STATISTIC_STATES, .has_lanes = true},
    .draw = draw,
    .is_live = true,
};
