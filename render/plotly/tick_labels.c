#include "render/plotly/axis.h"
#include "render/plotly/ink.h"
#include "text/text.h"

typedef struct TickLabel {
    RichText text;
    double place;
} TickLabel;

typedef struct LabelRow {
    AxisLine line;
    TickLabel *labels;
    size_t count;
    double standoff;
    double angle;
} LabelRow;

static RichPlace place_upright(const LabelRow *row, const TickLabel *label, double out)
{
    const FigTickLabels *rule = &row->line.view->axis->labels;
    double size = label->text.size;
    double turn = row->angle * -out;
    double lift = turn < -30 ? 1 : turn < 30 ? 0.5 : 0;
    double y = label->place + rule->shift + RICH_MIDDLE * size - rule->side * (size / 2 + 3);
    return (RichPlace){{row->line.place + out * row->standoff, y - size / 2},
                       {0, size / 2 - lift * rich_drop(&label->text)},
                       fabs(row->angle) == 90 ? 0.5 : out < 0,
                       .angle = row->angle};
}

static RichPlace place_label(const LabelRow *row, const TickLabel *label)
{
    const FigAxis *axis = row->line.view->axis;
    double out = axis->labels.inside ? -row->line.out : row->line.out;
    if (axis->vertical) {
        return place_upright(row, label, out);
    }
    double size = label->text.size;
    double baseline = row->line.place + out * row->standoff + size * (out > 0 ? 1 : -0.2);
    double lift = fabs(row->angle) > 60 ? 0.5 : out < 0;
    bool is_level = row->angle == 0 || fabs(row->angle) == 180;
    return (RichPlace){
        {label->place + axis->labels.shift + 3 * axis->labels.side, baseline - size / 2},
        {0, size / 2 - lift * rich_drop(&label->text)},
        is_level ? 0.5 - axis->labels.side / 2.0 : row->angle * out < 0,
        .angle = row->angle};
}

static bool labels_collide(const LabelRow *row)
{
    const AxisView *view = row->line.view;
    double slot = fabs(position_place(view, 1) - position_place(view, 0));
    const TickLabel *before = NULL;
    for (const TickLabel *label = row->labels; label < row->labels + row->count; label++) {
        if (view->axis->ticks_between
                ? label->text.width + 4 > slot * view->ticks.step.size
                : before != NULL && fabs(label->place - before->place) <
                                        (label->text.width + before->text.width) / 2 + 2) {
            return true;
        }
        before = label;
    }
    return false;
}

/* The first of the axis's angles at which neighbours clear each other, or else the steepest. */
static double clearing_angle(const LabelRow *row)
{
    const FigAxis *axis = row->line.view->axis;
    double height = 0;
    for (size_t i = 0; i < row->count; i++) {
        const RichText *text = &row->labels[i].text;
        height = fmax(height, 1.25 * text->size * (double)text->line_count);
    }
    double spacing = fabs(row->labels[row->count - 1].place - row->labels[0].place) /
                     fmax((double)row->count - 1, 1);
    double steepest = 0;
    for (size_t i = 0; i < axis->labels.angles.count; i++) {
        double angle = fig_number(&axis->labels.angles, i);
        double level = fabs(cos(angle * M_PI / 180));
        if (level <= spacing / hypot(spacing, height)) {
            return angle;
        }
        steepest = level < fabs(cos(steepest * M_PI / 180)) ? angle : steepest;
    }
    return steepest;
}

static double choose_angle(const LabelRow *row)
{
    AxisView *view = row->line.view;
    if (!isnan(view->axis->labels.angle)) {
        return view->axis->labels.angle;
    }
    if (!view->axis->vertical && view->ticks.step.kind != FIG_STEP_DIGITS && labels_collide(row)) {
        /* Labels never turn back, or the margins that they push might never settle. */
        double angle = view->axis->ticks_between ? 90 : clearing_angle(row);
        view->label_angle = fabs(angle) > fabs(view->label_angle) ? angle : view->label_angle;
    }
    return view->label_angle;
}

static void draw_row(Plotter *plotter, const LabelRow *row, LabelReach *reach)
{
    const AxisView *view = row->line.view;
    bool vertical = view->axis->vertical;
    Range allowed = view->axis->labels.inside        ? range_between(view->ends[0], view->ends[1])
                    : fig_has_categories(view->axis) ? (Range){-INFINITY, INFINITY}
                                                     : (Range){0, plotter->size[vertical]};
    for (const TickLabel *label = row->labels; label < row->labels + row->count; label++) {
        RichPlace place = place_label(row, label);
        Rect box = rich_bounds(&label->text, place);
        Range along = vertical ? (Range){box.y, rect_bottom(box)} : (Range){box.x, rect_right(box)};
        Range across =
            vertical ? (Range){box.x, rect_right(box)} : (Range){box.y, rect_bottom(box)};
        if (along.low >= allowed.low && along.high <= allowed.high) {
            rich_draw(plotter, &label->text, place);
        }
        if (view->axis->labels.inside) {
            row->line.view->inside_depth =
                fmax(view->inside_depth, row->standoff + range_size(across));
        }
        reach->along = range_union(reach->along, along);
        reach->depth = fmax(reach->depth, row->line.out > 0 ? across.high - row->line.place
                                                            : row->line.place - across.low);
    }
}

static void add_label(Plotter *plotter, LabelRow *row, const char *text, double position,
                      double scale)
{
    FigFont font = row->line.view->axis->labels.font;
    font.size *= scale;
    row->labels[row->count] =
        (TickLabel){rich_set(plotter, text, font), position_place(row->line.view, position)};
    row->count += row->labels[row->count].text.span_count > 0;
}

static void draw_divider(Plotter *plotter, AxisLine line, double position, double depth)
{
    const AxisView *view = line.view;
    bool vertical = view->axis->vertical;
    double place = position_place(view, position);
    if (fabs(place - (view->ends[0] + view->ends[1]) / 2) <= axis_length(view) / 2 + 0.01) {
        ink_rule(plotter, spot_along(vertical, place, line.place),
                 spot_along(vertical, place, line.place + line.out * depth), view->axis->dividers);
    }
}

/* The outer labels of a multicategory axis, each at the middle of its run. */
static void draw_groups(Plotter *plotter, LabelRow row, LabelReach *reach)
{
    const FigTicks *ticks = &row.line.view->ticks;
    row.count = 0;
    row.angle = 0;
    row.standoff += reach->depth + (row.line.view->axis->vertical ? 10 : 2);
    for (size_t first = 0, end = 1; first < ticks->major_count; end++) {
        if (end == ticks->major_count ||
            !text_equal(ticks->major[end].group, ticks->major[first].group)) {
            add_label(plotter, &row, ticks->major[first].group,
                      (ticks->major[first].at + ticks->major[end - 1].at) / 2, 1);
            first = end;
        }
    }
    draw_row(plotter, &row, reach);
    for (size_t i = 0; ticks->major_count > 0 && i <= ticks->major_count; i++) {
        if (i == 0 || i == ticks->major_count ||
            !text_equal(ticks->major[i].group, ticks->major[i - 1].group)) {
            draw_divider(plotter, row.line, tick_mark_position(row.line.view, i), reach->depth);
        }
    }
}

LabelReach draw_tick_labels(Plotter *plotter, AxisLine line)
{
    const FigAxis *axis = line.view->axis;
    const FigTicks *ticks = &line.view->ticks;
    LabelReach reach = {0, RANGE_EMPTY};
    double tick_length = fmax(axis->labels.inside ? -axis->major.length : axis->major.length, 0);
    LabelRow row = {line, plotter_allocate(plotter, ticks->major_count + 1, sizeof(TickLabel)),
                    .standoff = line.width / 2 + axis->labels.standoff};
    row.standoff += axis->ticks_between || axis->labels.side != 0 ? 0 : tick_length;
    row.standoff += tick_length > 0 || axis->line.width > 0 ? 0.2 * axis->labels.font.size : 0;
    for (size_t i = 0; axis->labels.shown && i < ticks->major_count; i++) {
        add_label(plotter, &row, ticks->major[i].text, ticks->major[i].label_at,
                  ticks->major[i].text_scale);
    }
    row.angle = choose_angle(&row);
    draw_row(plotter, &row, &reach);
    if (axis->type == FIG_MULTICATEGORY && axis->labels.shown) {
        draw_groups(plotter, row, &reach);
    }
    return reach;
}
