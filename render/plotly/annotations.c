#include "plotly/ranges.h"
#include "render/plotly/ink.h"
#include "render/plotly/rich_text.h"

/* Pairs are for x and y. */
typedef struct NoteBox {
    RichText text;
    double size[2];   /* before it is turned */
    double extent[2]; /* after */
    double offset[2]; /* of its middle, from the place that it is anchored to */
} NoteBox;

static NoteBox measure(Plotter *plotter, const FigAnnotation *note)
{
    NoteBox box = {.text = rich_set(plotter, note->text, note->font)};
    double frame = 2 * (note->padding + note->border.width);
    double angle = note->angle * M_PI / 180;
    box.size[0] = round((note->size[0] > 0 ? note->size[0] : box.text.width) + frame);
    box.size[1] = round((note->size[1] > 0 ? note->size[1] : box.text.height) + frame);
    /* With an arrow, the anchor turns with the text. */
    Spot turned = spot_turned(
        (Spot){box.size[0] * (0.5 - note->part[0]), box.size[1] * (0.5 - note->part[1])}, angle);
    for (int d = 0; d < 2; d++) {
        box.extent[d] = fabs(box.size[d] * cos(angle)) + fabs(box.size[!d] * sin(angle));
        box.offset[d] = !note->has_arrow ? box.extent[d] * (0.5 - note->part[d])
                        : d == 0         ? turned.x
                                         : turned.y;
    }
    return box;
}

static void hold_note(Plotter *plotter, const FigAnnotation *note, int d, FigExtremes *extremes)
{
    NoteBox box = measure(plotter, note);
    bool is_placed = note->has_arrow && note->tail_is_placed[d];
    double middle =
        note->shift[d] + box.offset[d] + (note->has_arrow && !is_placed ? note->tail[d] : 0);
    double head = note->has_arrow ? 3 * note->tips[0].size * note->arrow.width : 0;
    for (int end = FIG_LOW; end <= FIG_HIGH; end++) {
        double direction = (end == FIG_HIGH) == (d == 0) ? 1 : -1;
        direction *= note->references[d].axis->range.reversed ? -1 : 1;
        FigExtreme text = {is_placed ? note->tail[d] : note->at[d],
                           .pixels = fmax(box.extent[d] / 2 + direction * middle, 0)};
        FigExtreme tip = {note->at[d], .pixels = fmax(head + direction * note->shift[d], 0)};
        fig_extremes_add(extremes, end, text, &plotter->scene->arena);
        fig_extremes_add(extremes, end, tip, &plotter->scene->arena);
    }
}

void hold_annotations(Plotter *plotter, const FigAxis *axis, FigExtremes *extremes)
{
    const Fig *figure = plotter->figure;
    for (size_t i = 0; i < figure->annotation_count; i++) {
        FigReference reference = figure->annotations[i].references[axis->vertical];
        if (reference.axis == axis && !reference.in_domain) {
            hold_note(plotter, &figure->annotations[i], axis->vertical, extremes);
        }
    }
}

/* In line widths, with the point at the origin and the shaft to its left. */
static const struct {
    double length;
    double half_width;
    double notch; /* how far behind the point the back meets the shaft */
} HEADS[] = {{0, 0, 0}, {3, 3, 3}, {5, 2.5, 5}, {6, 3, 3.2}, {3.4, 2.8, 1.8}, {6.2, 2.6, 2.6}};

/* Returns where the shaft ends. */
static Spot draw_tip(Plotter *plotter, const FigAnnotation *note, int which, Spot at, double angle)
{
    enum { DOT = 6, SQUARE = 7 };
    int style = note->tips[which].style;
    double unit = note->arrow.width * note->tips[which].size;
    double back = note->tips[which].standoff;
    at = (Spot){at.x - back * cos(angle), at.y - back * sin(angle)};
    Outline outline = {.fill = note->arrow.color};
    back = 0;
    if (style == DOT) {
        path_ellipse(&outline.path, at, (Spot){2 * unit, 2 * unit});
    } else if (style == SQUARE) {
        path_rect(&outline.path, rect_grown((Rect){at.x, at.y, 0, 0}, 2 * unit));
    } else if (style > 0 && style < DOT) {
        double length = HEADS[style].length * unit;
        double half = HEADS[style].half_width * unit;
        path_polygon(
            &outline.path,
            (Spot[]){{0, 0}, {-length, half}, {-HEADS[style].notch * unit, 0}, {-length, -half}},
            4);
        path_place(&outline.path, angle, at);
        back = HEADS[style].notch * unit / 2;
    }
    ink_outline(plotter, outline);
    return (Spot){at.x - back * cos(angle), at.y - back * sin(angle)};
}

/* The share of the way from `from` to `to` at which a line last leaves a box around the origin. */
static double share_at_exit(Spot from, Spot to, const double size[2])
{
    const double starts[] = {from.x, from.y};
    const double steps[] = {to.x - from.x, to.y - from.y};
    double enters = 0;
    double leaves = INFINITY;
    for (int d = 0; d < 2; d++) {
        double near = (-copysign(size[d] / 2 + 0.01, steps[d]) - starts[d]) / steps[d];
        double far = (copysign(size[d] / 2 + 0.01, steps[d]) - starts[d]) / steps[d];
        enters = fmax(enters, near);
        leaves = fmin(leaves, far);
    }
    return enters <= leaves ? leaves : 0;
}

static void draw_arrow(Plotter *plotter, const FigAnnotation *note, const NoteBox *box, Spot centre,
                       Spot tail, Spot head)
{
    double turn = -note->angle * M_PI / 180;
    double share =
        share_at_exit(spot_turned((Spot){tail.x - centre.x, tail.y - centre.y}, turn),
                      spot_turned((Spot){head.x - centre.x, head.y - centre.y}, turn), box->size);
    if (!(share < 1)) {
        return;
    }
    tail = (Spot){tail.x + share * (head.x - tail.x), tail.y + share * (head.y - tail.y)};
    double angle = atan2(head.y - tail.y, head.x - tail.x);
    Outline shaft = {.stroke = ink_stroke(note->arrow)};
    path_move(&shaft.path, draw_tip(plotter, note, 1, tail, angle + M_PI));
    path_line(&shaft.path, draw_tip(plotter, note, 0, head, angle));
    ink_outline(plotter, shaft);
}

static void draw_box(Plotter *plotter, const FigAnnotation *note, const NoteBox *box, Spot centre)
{
    Rect frame = {-box->size[0] / 2, -box->size[1] / 2, box->size[0], box->size[1]};
    if (note->angle == 0) {
        centre = (Spot){round(centre.x + frame.x) - frame.x, round(centre.y + frame.y) - frame.y};
    }
    if (note->background.alpha > 0 || note->border.color.alpha > 0) {
        Outline outline = {.fill = note->background, .stroke = ink_stroke(note->border)};
        path_rect(&outline.path, rect_grown(frame, -note->border.width / 2));
        path_place(&outline.path, note->angle * M_PI / 180, centre);
        ink_outline(plotter, outline);
    }
    Rect inner = rect_grown(frame, -note->padding - note->border.width);
    Spot offset = {inner.x + note->align[0] * inner.width,
                   inner.y + box->text.ascent + note->align[1] * (inner.height - box->text.height)};
    rich_draw(plotter, &box->text,
              (RichPlace){centre, offset, note->align[0], .angle = note->angle});
}

/* NaN if it is outside a range that was given. */
static double anchor_of(const Plotter *plotter, const FigAnnotation *note, int d)
{
    FigReference reference = note->references[d];
    if (reference.axis != NULL && !reference.in_domain) {
        const AxisView *view = plotter_axis(plotter, reference.axis);
        double share = isnan(note->at[d])
                           ? 0.5
                           : (note->at[d] - view->range[0]) / (view->range[1] - view->range[0]);
        return share >= -1e-9 && share <= 1 + 1e-9
                   ? view->ends[0] + share * (view->ends[1] - view->ends[0])
                   : NAN;
    }
    return reference_place(plotter, reference, d == 1, note->at[d]);
}

void draw_annotation(Plotter *plotter, const FigAnnotation *note)
{
    NoteBox box = measure(plotter, note);
    double head[2];
    double tail[2];
    for (int d = 0; d < 2; d++) {
        tail[d] = head[d] = anchor_of(plotter, note, d) + note->shift[d];
        if (note->has_arrow && note->tail_is_placed[d]) {
            tail[d] = reference_place(plotter, note->references[d], d == 1, note->tail[d]) +
                      note->shift[d];
        } else if (note->has_arrow) {
            double half = box.extent[d] / 2;
            tail[d] += note->tail[d];
            tail[d] =
                isnan(tail[d])
                    ? NAN
                    : clamp(tail[d] + box.offset[d], half, plotter->size[d] - half) - box.offset[d];
        }
    }
    if (!isfinite(head[0] + head[1] + tail[0] + tail[1])) {
        return;
    }
    Spot centre = {tail[0] + box.offset[0], tail[1] + box.offset[1]};
    plotter->opacity = note->opacity;
    if (note->has_arrow) {
        draw_arrow(plotter, note, &box, centre, (Spot){tail[0], tail[1]}, (Spot){head[0], head[1]});
    }
    draw_box(plotter, note, &box, centre);
    plotter->opacity = 1;
}
