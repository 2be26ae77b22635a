/* Boxes and violins, and their points. */
#include "render/chart/shapes.h"
#include "render/plotly/ink.h"
#include "render/plotly/traces/traces.h"

/* One box on the page. */
typedef struct BoxView {
    Plotter *plotter;
    const FigBoxes *boxes;
    const FigBox *box;
    const AxisView *values;
    Sheet sheet;
    double middle;
    double half; /* towards higher positions, so it may be negative */
} BoxView;

static double value_place(const BoxView *view, double datum)
{
    return clamp(datum_place(view->values, datum), -1e5, 1e5);
}

/* `side` is in half widths from the middle. */
static Spot box_spot(const BoxView *view, double side, double datum)
{
    return sheet_spot(view->sheet, view->middle + side * view->half, value_place(view, datum));
}

static void add_segment(Path *path, Spot from, Spot to)
{
    path_move(path, from);
    path_line(path, to);
}

static void draw_notched(const BoxView *view)
{
    const FigBox *box = view->box;
    double waist = 1 - 2 * view->boxes->notch_width;
    const double values[] = {box->q1, box->notches[0], box->median, box->notches[1], box->q3};
    Outline outline = {.fill = view->boxes->fill, .stroke = ink_stroke(view->boxes->line)};
    for (size_t i = 0; i < 2 * PR_COUNT(values); i++) {
        size_t step = i < PR_COUNT(values) ? i : 2 * PR_COUNT(values) - 1 - i;
        path_line(&outline.path,
                  box_spot(view, (step == i ? -1 : 1) * (step == 2 ? waist : 1), values[step]));
    }
    path_close(&outline.path);
    add_segment(&outline.path, box_spot(view, -waist, box->median),
                box_spot(view, waist, box->median));
    double cap = view->boxes->whisker_width;
    for (size_t end = 0; view->boxes->shows_whiskers && end < 2; end++) {
        add_segment(&outline.path, box_spot(view, 0, end == 0 ? box->q1 : box->q3),
                    box_spot(view, 0, box->fences[end]));
        add_segment(&outline.path, box_spot(view, -cap, box->fences[end]),
                    box_spot(view, cap, box->fences[end]));
    }
    ink_outline(view->plotter, outline);
}

/* Plotly's outline straddles the edge, where that of our own boxes lies inside it. */
static void draw_plain(const BoxView *view, Range sides, FigLine line, Color fill)
{
    const FigBox *box = view->box;
    Range quartiles = range_between(value_place(view, box->q1), value_place(view, box->q3));
    Range whiskers =
        range_between(value_place(view, box->fences[0]), value_place(view, box->fences[1]));
    BoxPlaces places = {
        .x = view->middle + view->half * (sides.low + sides.high) / 2,
        .thickness = fabs(view->half) * range_size(sides) + line.width,
        .cap = fabs(view->half) * range_size(sides) * view->boxes->whisker_width,
        .whiskers = view->boxes->shows_whiskers ? whiskers : quartiles,
        .quartiles = {quartiles.low - line.width / 2, quartiles.high + line.width / 2},
        .median = value_place(view, box->median),
    };
    Pen pen = {ink_color(view->plotter, line.color), .width = line.width};
    shapes_add_box(view->sheet, places, (BoxLook){pen, ink_color(view->plotter, fill), line.width});
}

static void draw_mean(const BoxView *view, Range sides)
{
    const FigBox *box = view->box;
    Outline outline = {.stroke = ink_stroke(view->boxes->mean_line)};
    outline.stroke.dashes[0] = (float)(2 * outline.stroke.width);
    outline.stroke.dashes[1] = (float)outline.stroke.width;
    add_segment(&outline.path, box_spot(view, sides.low, box->mean),
                box_spot(view, sides.high, box->mean));
    if (view->boxes->shows_deviation) {
        const Spot diamond[] = {
            box_spot(view, 1, box->mean), box_spot(view, 0, box->mean - box->deviation),
            box_spot(view, -1, box->mean), box_spot(view, 0, box->mean + box->deviation)};
        path_polygon(&outline.path, diamond, PR_COUNT(diamond));
    }
    ink_outline(view->plotter, outline);
}

static Range violin_sides(const BoxView *view, double reach)
{
    return (Range){view->boxes->side > 0 ? 0 : -reach, view->boxes->side < 0 ? 0 : reach};
}

static void draw_violin(const BoxView *view)
{
    const FigBoxes *boxes = view->boxes;
    const FigBox *box = view->box;
    double step = (box->span[1] - box->span[0]) / fmax((double)box->density_count - 1, 1);
    ViolinSlice *slices = mem_allocate(box->density_count, sizeof *slices);
    for (size_t i = 0; i < box->density_count; i++) {
        Range sides = violin_sides(view, clamp(box->densities[i], 0, 1));
        slices[i] = (ViolinSlice){
            value_place(view, box->span[0] + step * (double)i),
            {view->middle + sides.low * view->half, view->middle + sides.high * view->half}};
    }
    Pen pen = {ink_color(view->plotter, boxes->line.color), .width = boxes->line.width};
    pen.color.alpha = pen.width > 0 ? pen.color.alpha : 0;
    shapes_add_violin(view->sheet, slices, box->density_count, pen,
                      ink_color(view->plotter, boxes->fill));
    free(slices);
    size_t at_mean =
        (size_t)clamp(round((box->mean - box->span[0]) / step), 0, (double)box->density_count - 1);
    Range sides =
        violin_sides(view, boxes->inner_width > 0 ? boxes->inner_width : box->densities[at_mean]);
    if (boxes->inner_width > 0) {
        draw_plain(view, sides, boxes->inner_line, boxes->inner_fill);
    }
    draw_mean(view, sides);
}

/* Plotly's own sequence, from 0 to 1, so that jittered points fall where their author saw them. */
static double next_random(uint32_t *seed)
{
    uint32_t last = 0;
    do {
        last = *seed;
        *seed = 69069 * last + 1;
    } while ((*seed > last ? *seed - last : last - *seed) < UINT32_MAX / 10);
    return *seed / 0x1p32;
}

/* From 0 to 1: points scatter where their neighbours are close. */
static double crowding(const FigBox *box, const double *samples, size_t count, size_t index)
{
    enum { NEIGHBOURS = 5 };
    double spread = fmax((box->samples[box->count - 1] - box->samples[0]) / 10, box->q3 - box->q1);
    size_t first = index > NEIGHBOURS ? index - NEIGHBOURS : 0;
    size_t last = index + NEIGHBOURS < count ? index + NEIGHBOURS : count - 1;
    double low = samples[first];
    double high = samples[last];
    if (count < box->count) {
        high = samples[index] < box->fences[0] ? fmin(high, box->fences[0]) : high;
        low = samples[index] < box->fences[0] ? low : fmax(low, box->fences[1]);
    }
    return spread > 0
               ? clamp(sqrt(spread / 100 * (double)(last - first) / (high - low + spread * 1e-9)),
                       0, 1)
               : 1;
}

static void draw_points(const BoxView *view, uint32_t *seed)
{
    const FigBoxes *boxes = view->boxes;
    const FigBox *box = view->box;
    double *samples = mem_allocate(box->count + 1, sizeof *samples);
    size_t count = 0;
    for (size_t i = 0; i < box->count; i++) {
        samples[count] = box->samples[i];
        count += boxes->points == FIG_POINTS_ALL || samples[count] < box->fences[0] ||
                 samples[count] > box->fences[1];
    }
    double most = 0;
    for (size_t i = 0; boxes->jitter > 0 && i < count; i++) {
        most = fmax(most, crowding(box, samples, count, i));
    }
    Spots spots[2] = {0};
    double far = 3 * (box->q3 - box->q1);
    for (size_t i = 0; i < count; i++) {
        double jitter = most > 0 ? 2 * boxes->jitter * crowding(box, samples, count, i) / most *
                                       (next_random(seed) - 0.5)
                                 : 0;
        bool is_suspect = boxes->points == FIG_POINTS_SUSPECTED && samples[i] > box->q1 - far &&
                          samples[i] < box->q3 + far;
        spots_add(&spots[is_suspect], box_spot(view, boxes->point_offset + jitter, samples[i]));
    }
    draw_markers(view->plotter, &boxes->marker, spots[0].items, NULL, spots[0].count);
    draw_markers(view->plotter, &boxes->outlier_marker, spots[1].items, NULL, spots[1].count);
    free(spots[0].items);
    free(spots[1].items);
    free(samples);
}

void draw_boxes(Plotter *plotter, const FigTrace *trace)
{
    const FigBoxes *boxes = &trace->boxes;
    const AxisView *positions = plotter_axis(plotter, fig_position_axis(trace));
    uint32_t seed = 2000000000;
    for (const FigBox *box = boxes->boxes; box < boxes->boxes + boxes->count; box++) {
        double position = fig_position(positions->axis, box->position) + boxes->offset;
        BoxView view = {plotter,
                        boxes,
                        box,
                        plotter_axis(plotter, fig_value_axis(trace)),
                        {plotter->scene, LAYER_DATA, trace->horizontal},
                        .middle = position_place(positions, position)};
        view.half = position_place(positions, position + boxes->half_width) - view.middle;
        if (!(fabs(view.middle) + fabs(view.half) < 1e5)) {
            continue;
        }
        if (trace->kind == FIG_VIOLINS) {
            draw_violin(&view);
        } else if (isnan(boxes->notch_width)) {
            draw_plain(&view, (Range){-1, 1}, boxes->line, boxes->fill);
        } else {
            draw_notched(&view);
        }
        if (boxes->points != FIG_POINTS_NONE) {
            draw_points(&view, &seed);
        }
        if (trace->kind == FIG_BOXES) {
            draw_mean(&view, (Range){-1, 1});
        }
    }
}
