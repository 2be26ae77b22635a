#include "render/chart/marks/marks.h"

#include "base/dict.h"
#include "render/chart/stack.h"
#include "render/chart/typefaces.h"
#include "table/unit.h"

enum {
    THICKEST_BAR = 72,
    MOST_FIGURES = 120,
    MOST_FIGURES_IN_A_RUN = 16,
    FIGURE_GAP = 5,
    LONGEST_CAP = 9
};

/* The figures at the ends of bars. All are shown, or none. */
typedef struct Figures {
    Label labels[MOST_FIGURES];
    size_t count;
    bool crowded;
} Figures;

static bool is_bars(const Series *series)
{
    return !series->guide && !series->dots;
}

static bool shares_an_x(const Panel *panel)
{
    PrDict *xs = dict_create();
    bool shared = false;
    for (size_t s = 0; s < panel->series_count && !shared; s++) {
        const Series *series = &panel->series[s];
        size_t earlier = dict_count(xs);
        for (size_t i = 0; is_bars(series) && i < series->count + series->box_count; i++) {
            double x = i < series->count ? series->points[i].x : series->boxes[i - series->count].x;
            shared |= dict_add(xs, (PrText){(const char *)&x, sizeof x}) < earlier;
        }
    }
    dict_destroy(xs);
    return shared;
}

size_t bars_abreast(const Panel *panel)
{
    size_t count = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        count += is_bars(&panel->series[i]);
    }
    return count > 1 && !panel->stacked && shares_an_x(panel) ? count : 1;
}

Range bars_place(const Plot *plot, Range span, size_t position, size_t abreast)
{
    double room = range_size(span);
    double share = plot->x.axis.kind == AXIS_CATEGORY ? 0.72 : 0.82;
    double group = room * share;
    if (mark_type(plot->panel)->is_gapless || room < 5) {
        group = room < 3 ? room : room - 1;
    } else {
        group = fmin(group, THICKEST_BAR * (double)abreast);
    }
    double pitch = group / (double)abreast;
    double gap = abreast > 1 && pitch >= 5 ? 1 : 0;
    double start = range_middle(span) - group / 2 + pitch * (double)(position % abreast);
    return (Range){start + gap / 2, start + pitch - gap / 2};
}

/* `reach` is where the bar lies along y, and `slot` the room that it has along x. */
static void propose_figure(Figures *figures, const Plot *plot, Range slot, Range reach,
                           double value)
{
    size_t most = plot->x.axis.kind == AXIS_CATEGORY ? MOST_FIGURES : MOST_FIGURES_IN_A_RUN;
    figures->crowded |=
        figures->count == most || !mark_type(plot->panel)->shows_figures || plot->is_shared;
    if (figures->crowded) {
        return;
    }
    const char *unit = plot->panel->y.unit;
    const char *text = unit_figure(value, ticks_omit_unit(unit) ? NULL : unit);
    Spot at = {range_middle(slot), reach.low - font_line_height(FONT_TICK) / 2 - 1};
    if (plot->horizontal) {
        at = (Spot){reach.high + FIGURE_GAP, range_middle(slot)};
    }
    Label label = label_at(at, plot->horizontal ? ALIGN_LEFT : ALIGN_CENTER, FONT_TICK,
                           plot->theme->soft_text, text);
    figures->crowded =
        (plot->horizontal ? label.box.height : label.box.width) > range_size(slot) + 2;
    figures->labels[figures->count++] = label;
}

static void add_figures(const Plot *plot, const Figures *figures)
{
    for (size_t i = 0; i < figures->count && !figures->crowded; i++) {
        if (plot_has_room(plot, figures->labels[i])) {
            if (plot->x.axis.highlights == NULL) {
                scene_box(plot->scene, LAYER_GRID, figures->labels[i].box, plot->theme->background);
            }
            scene_label(plot->scene, figures->labels[i]);
        }
    }
}

Color shared_bar_color(const Theme *theme, const Series *series)
{
    const double strength = 0.6;
    return color_mix(theme->background, series_color(theme, series), strength);
}

static void add_bars(const Plot *plot, const Series *series, const Rect *bars, size_t count)
{
    Color color = (plot->is_shared ? shared_bar_color : series_color)(plot->theme, series);
    scene_add(plot->scene, (Shape){SHAPE_BOXES, LAYER_CROWD, color, .boxes = bars, .count = count});
}

/* A whisker over the point's band, if it has one. Returns `reach` with that in it. */
static Range add_whisker(const Plot *plot, const Point *point, Range place, Range reach)
{
    if (isnan(point->low) || isnan(point->high)) {
        return reach;
    }
    Range band = range_between(plot_base(plot, point->low), plot_base(plot, point->high));
    shapes_add_error_bars(plot_sheet(plot, LAYER_DATA), &(ErrorBar){range_middle(place), band}, 1,
                          (Pen){.color = plot->theme->text, .width = 1},
                          fmin(floor(range_size(place) / 2), LONGEST_CAP));
    return range_union(reach, band);
}

static void add_series(const Plot *plot, const Series *series, size_t position, size_t abreast,
                       Figures *figures)
{
    Rect *bars = mem_allocate(series->count, sizeof *bars);
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++) {
        const Point *point = &series->points[i];
        Range span = plot_span(plot, point->x, series->width);
        if (range_is_empty(span) || !is_placeable(point->y, plot->y.scale.log)) {
            continue;
        }
        Range place = bars_place(plot, span, position, abreast);
        Range reach = range_between(plot_base(plot, 0), plot_base(plot, point->y));
        place.high = fmax(place.high, place.low + 0.5);
        bars[count++] = plot_rect(plot, place, reach);
        reach = add_whisker(plot, point, place, reach);
        propose_figure(figures, plot, abreast > 1 ? place : span, reach, point->y);
    }
    add_bars(plot, series, bars, count);
    free(bars);
}

static void add_stacked_series(const Plot *plot, const Stack *stack, const Series *series)
{
    Rect *bars = mem_allocate(stack->count, sizeof *bars);
    size_t count = 0;
    for (const StackSlot *slot = stack->slots; slot < stack->slots + stack->count; slot++) {
        Range span = plot_span(plot, slot->x, series->width);
        if (!range_is_empty(span) && !isnan(slot->top)) {
            Range reach = range_between(plot_base(plot, slot->base), plot_base(plot, slot->top));
            bars[count] = plot_rect(plot, bars_place(plot, span, 0, 1), reach);
            /* A whole pixel for a sliver would come out of its neighbour's share. */
            count += range_size(reach) >= 0.5 || slot->base == 0;
        }
    }
    add_bars(plot, series, bars, count);
    free(bars);
}

static void draw_stacked(const Plot *plot, Figures *figures)
{
    const Panel *panel = plot->panel;
    Stack stack = stack_begin(panel, STACK_MOST_SLOTS);
    for (size_t i = 0; i < panel->series_count; i++) {
        if (stack_add(&stack, &panel->series[i])) {
            add_stacked_series(plot, &stack, &panel->series[i]);
        }
    }
    /* Shares that make a whole have no total worth showing. */
    bool totals = unit_meaning(panel->y.unit).family != UNIT_SHARE;
    for (const StackSlot *slot = stack.slots; totals && slot < stack.slots + stack.count; slot++) {
        Range span = plot_span(plot, slot->x, panel->series[0].width);
        Range reach =
            range_between(plot_base(plot, slot->pile.low), plot_base(plot, slot->pile.high));
        if (slot->filled && !range_is_empty(span)) {
            propose_figure(figures, plot, span, reach, slot->pile.low + slot->pile.high);
        }
    }
    stack_release(&stack);
}

void bar_draw(Plot *plot)
{
    const Panel *panel = plot->panel;
    Figures figures = {.count = 0};
    size_t abreast = bars_abreast(panel);
    if (panel->stacked) {
        draw_stacked(plot, &figures);
    }
    for (size_t i = 0, position = 0; i < panel->series_count; i++) {
        if (!line_draw_overlay(plot, &panel->series[i]) && !panel->stacked) {
            add_series(plot, &panel->series[i], position++, abreast, &figures);
        }
    }
    add_figures(plot, &figures);
}

const MarkType BAR_MARK = {
    .mark = {"bar", "Bar chart", STATISTIC_COMBINED, .is_from_zero = true, .can_lie_down = true,
             .can_mix = true},
    .draw = bar_draw,
    .thickness = 14,
    .shows_figures = true,
    .is_live = true,
};
