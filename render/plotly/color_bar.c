#include "plotly/steps.h"
#include "render/plotly/axis.h"
#include "render/plotly/ink.h"
#include "render/plotly/traces/traces.h"

/* "Along" is the direction of the scale. */
typedef struct BarLayout {
    const FigColorScale *scale;
    const FigColorBar *bar;
    bool vertical;
    RichText title;
    bool title_at_end; /* and not beside the ticks */
    FigAxis axis;
    AxisView view;
    Range whole;  /* along, with the padding */
    double start; /* across, of the coloured strip */
    double thickness;
} BarLayout;

static void set_range(BarLayout *layout)
{
    const FigContours *contours = layout->bar->contours;
    double *range = layout->view.range;
    range[0] = layout->scale->min;
    range[1] = layout->scale->max;
    if (contours != NULL && contours->coloring != FIG_SHADED && layout->scale->bar.spans_levels) {
        double room = contours->size;
        range[0] = contours->start - room;
        range[1] = contours->start + (double)(contours->count - 1) * contours->size + room;
    }
}

/* The ticks of a contour plot fall on its levels. */
static void tick_on_levels(BarLayout *layout)
{
    const FigContours *contours = layout->bar->contours;
    FigTickRule *rule = &layout->axis.major;
    if (contours == NULL || contours->line.width == 0 || rule->listed != NULL ||
        rule->step.size > 0) {
        return;
    }
    double wanted =
        rule->wanted > 0 ? rule->wanted : clamp(range_size(layout->whole) / 50, 4, 15) + 1;
    double levels_each =
        (layout->view.range[1] - layout->view.range[0]) / (wanted * contours->size);
    rule->step = (FigStep){FIG_STEP_EVEN, contours->size, contours->start};
    if (levels_each > 1) {
        rule->step.size *= fig_step_round(FIG_LINEAR, levels_each, NULL).size;
        rule->step.origin *= fabs(remainder(contours->start / contours->size, 1)) > 1e-6;
    }
}

static void lay_along(Plotter *plotter, BarLayout *layout)
{
    const FigColorBar *bar = layout->bar;
    bool vertical = layout->vertical;
    FigAnchor anchor = vertical ? bar->y : bar->x;
    double room = anchor.in_container ? plotter->size[vertical]
                  : vertical          ? plotter->area.height
                                      : plotter->area.width;
    double length = round(bar->length * (bar->length_is_share ? room : 1));
    double start = anchor_place(plotter, anchor, vertical, length);
    layout->whole = (Range){start, start + length};
    Range strip = {start + bar->padding[vertical], start + length - bar->padding[vertical]};
    if (layout->title_at_end && layout->title.span_count > 0) {
        double taken = vertical ? layout->title.height + 5 : layout->title.width + 5;
        *(bar->title_side == 'b' ? &strip.high : &strip.low) +=
            bar->title_side == 'b' ? -taken : taken;
    }
    strip.high = fmax(strip.high, strip.low + 1);
    layout->view = (AxisView){&layout->axis, .ends = {vertical ? strip.high : strip.low,
                                                      vertical ? strip.low : strip.high}};
    set_range(layout);
    tick_on_levels(layout);
    layout->view.ticks =
        fig_ticks(&layout->axis, layout->view.range, range_size(strip), &plotter->scene->arena);
    if (!bar->length_is_share) {
        push_around(plotter, anchor, vertical, length);
    }
}

static Rect strip_between(const BarLayout *layout, double from, double to)
{
    Range along =
        range_between(position_place(&layout->view, from), position_place(&layout->view, to));
    return layout->vertical
               ? (Rect){layout->start, along.low, layout->thickness, range_size(along)}
               : (Rect){along.low, layout->start, range_size(along), layout->thickness};
}

static void draw_levels(Plotter *plotter, const BarLayout *layout, const FigContours *contours)
{
    const double *range = layout->view.range;
    for (size_t band = 0; contours->coloring == FIG_FILLED && band <= contours->count; band++) {
        double from = band == 0 ? range[0] : contours->start + (double)(band - 1) * contours->size;
        double to =
            band == contours->count ? range[1] : contours->start + (double)band * contours->size;
        ink_box(
            plotter,
            strip_between(layout, clamp(from, range[0], range[1]), clamp(to, range[0], range[1])),
            fig_contour_color(layout->scale, contours, band), (FigLine){0});
    }
    for (size_t level = 0; level < contours->count; level++) {
        double at = contours->start + (double)level * contours->size;
        FigLine line = contours->line;
        line.color = contours->coloring == FIG_COLORED_LINES
                         ? fig_contour_color(layout->scale, contours, level)
                         : line.color;
        Rect box = strip_between(layout, at, at);
        Outline outline = {.stroke = ink_stroke(line)};
        if (at >= range[0] && at <= range[1]) {
            path_move(&outline.path, (Spot){box.x, box.y});
            path_line(&outline.path, (Spot){rect_right(box), rect_bottom(box)});
        }
        ink_outline(plotter, outline);
    }
}

static void draw_strip(Plotter *plotter, const BarLayout *layout)
{
    const FigContours *contours = layout->bar->contours;
    const AxisView *view = &layout->view;
    Rect strip = strip_between(layout, view->range[0], view->range[1]);
    if (contours == NULL || contours->coloring == FIG_SHADED) {
        Outline outline = {.gradient =
                               scale_gradient(plotter, layout->scale,
                                              spot_along(layout->vertical, view->ends[0], 0),
                                              spot_along(layout->vertical, view->ends[1], 0))};
        path_rect(&outline.path, strip);
        ink_outline(plotter, outline);
    }
    if (contours != NULL) {
        draw_levels(plotter, layout, contours);
    }
    ink_box(plotter, strip, (Color){0}, layout->bar->outline);
}

/* Returns how far it reaches across, from the strip's start. */
static double draw_title(Plotter *plotter, const BarLayout *layout, double reach)
{
    const FigColorBar *bar = layout->bar;
    const RichText *title = &layout->title;
    double middle = (layout->view.ends[0] + layout->view.ends[1]) / 2;
    RichPlace place = {
        {layout->start, layout->whole.low + bar->padding[1] + 3 + 0.75 * title->size}, .align = 0};
    if (title->span_count == 0) {
        return reach;
    }
    if (layout->vertical && layout->title_at_end) {
        place.pivot.y = bar->title_side == 't' ? place.pivot.y
                                               : layout->whole.high - bar->padding[1] - 3 -
                                                     0.25 * title->size - rich_drop(title);
        reach = fmax(reach, title->width);
    } else if (layout->title_at_end) {
        place.pivot = (Spot){layout->whole.low + bar->padding[0],
                             layout->start + layout->thickness / 2 + RICH_MIDDLE * title->size};
    } else if (bar->title_side == 't') {
        place = (RichPlace){{middle, layout->start - 8 - rich_drop(title)}, .align = 0.5};
    } else {
        double baseline =
            fmax(layout->thickness + 10 + 1.5 * title->size, reach + 2 + title->ascent);
        place = (RichPlace){spot_along(layout->vertical, middle, layout->start + baseline),
                            .align = 0.5, .angle = layout->vertical ? -90 : 0};
        reach = baseline + title->height - title->ascent;
    }
    rich_draw(plotter, title, place);
    return reach;
}

/* Returns how far the strip, its ticks and its title reach across. */
static double draw_parts(Plotter *plotter, BarLayout *layout)
{
    AxisLine line = {&layout->view,
                     layout->start + layout->thickness + layout->bar->outline.width / 2, 1, 1};
    draw_strip(plotter, layout);
    draw_ticks(plotter, line);
    double depth = fmax(draw_tick_labels(plotter, line).depth - 1, layout->axis.major.length);
    return draw_title(plotter, layout, line.place - layout->start + depth);
}

void draw_color_bar(Plotter *plotter, const FigColorScale *scale)
{
    const FigColorBar *bar = &scale->bar;
    bool vertical = !bar->horizontal;
    BarLayout layout = {scale,
                        bar,
                        vertical,
                        rich_set(plotter, bar->axis.title.text, bar->axis.title.font),
                        vertical == (bar->title_side != 'r'),
                        .axis = bar->axis};
    layout.thickness = round(bar->thickness * (!bar->thickness_is_share ? 1
                                               : vertical               ? plotter->area.width
                                                                        : plotter->area.height));
    lay_along(plotter, &layout);

    bool was_measuring = plotter->is_measuring;
    plotter->is_measuring = true;
    double lead = bar->padding[!vertical] +
                  (!vertical && bar->title_side == 't' ? layout.title.height + 5 : 0);
    double whole = lead + draw_parts(plotter, &layout) + bar->padding[!vertical] +
                   bar->border.width + bar->outline.width / 2;
    plotter->is_measuring = was_measuring;

    FigAnchor anchor = vertical ? bar->x : bar->y;
    double start = round(anchor_place(plotter, anchor, !vertical, whole));
    push_around(plotter, anchor, !vertical, whole);
    layout.start = start + lead;
    ink_box(plotter,
            vertical ? (Rect){start, layout.whole.low, whole, range_size(layout.whole)}
                     : (Rect){layout.whole.low, start, range_size(layout.whole), whole},
            bar->background, bar->border);
    draw_parts(plotter, &layout);
}
