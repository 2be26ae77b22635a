#include "render/chart/ruler.h"

#include "base/intern.h"
#include "render/chart/categories.h"
#include "render/chart/typefaces.h"

enum {
    SPACING_ACROSS = 72, /* the least between ticks, as a rule */
    SPACING_BESIDE = 26,
    MOST_INTERVALS_BESIDE = 6,
    LABEL_GAP = 14
};

static void choose_ticks(Ruler *ruler, size_t intervals, double from, double to)
{
    TickRequest request = {&ruler->axis, ruler->zone,       ruler->range,
                           intervals,    ruler->round_ends, ruler->only_days};
    bool log = ruler->axis.log && ruler->axis.kind == AXIS_NUMBER;
    if (ruler->axis.kind == AXIS_CATEGORY) {
        ruler->ticks = (Ticks){.range = ruler->range};
    } else if (ruler->axis.kind == AXIS_TIME) {
        ruler->ticks = ticks_time(&request);
    } else {
        ruler->ticks = log ? ticks_log(&request) : ticks_linear(&request);
    }
    ruler->scale = scale_make(ruler->ticks.range, log, from, to);
}

static Font tick_font(const Tick *tick)
{
    Font font = FONT_TICK;
    font.face = tick->major ? FACE_MEDIUM : FACE_REGULAR;
    return font;
}

static double tick_width(const Tick *tick)
{
    return font_width(tick_font(tick), tick->label);
}

static bool labels_stand_apart(const Ruler *ruler)
{
    for (const Tick *tick = ruler->ticks.items + 1; tick < ruler->ticks.items + ruler->ticks.count;
         tick++) {
        double distance =
            scale_place(&ruler->scale, tick->value) - scale_place(&ruler->scale, tick[-1].value);
        if (distance < (tick_width(tick) + tick_width(tick - 1)) / 2 + LABEL_GAP) {
            return false;
        }
    }
    return true;
}

void ruler_fit_across(Ruler *ruler, double left, double right)
{
    const double most = 12;
    const double fewest = 4;
    size_t intervals = (size_t)clamp((right - left) / SPACING_ACROSS + 1, fewest, most);
    do {
        choose_ticks(ruler, intervals, left, right);
    } while (!labels_stand_apart(ruler) && --intervals > 0);
}

void ruler_fit_beside(Ruler *ruler, double top, double bottom, bool downwards)
{
    size_t intervals = (size_t)clamp((bottom - top) / SPACING_BESIDE, 1, MOST_INTERVALS_BESIDE);
    if (downwards || ruler->axis.kind == AXIS_CATEGORY) {
        choose_ticks(ruler, intervals, top, bottom);
    } else {
        choose_ticks(ruler, intervals, bottom, top);
    }
}

static bool ticks_line_up(const Ruler *ruler, const Ruler *first)
{
    bool line_up = ruler->ticks.count == first->ticks.count;
    for (size_t i = 0; line_up && i < ruler->ticks.count; i++) {
        line_up = fabs(scale_place(&ruler->scale, ruler->ticks.items[i].value) -
                       scale_place(&first->scale, first->ticks.items[i].value)) < 0.5;
    }
    return line_up;
}

void ruler_fit_opposite(Ruler *ruler, const Ruler *first, double top, double bottom)
{
    const double stretch = 0.05;
    const int most_stretches = 14;
    Range data = ruler->range;
    for (int i = 0; first->ticks.count > 1 && !ruler->axis.log && i <= most_stretches; i++) {
        choose_ticks(ruler,
                     first->ticks.count - 1 < TICKS_MOST_INTERVALS ? first->ticks.count - 1
                                                                   : TICKS_MOST_INTERVALS,
                     bottom, top);
        if (ticks_line_up(ruler, first)) {
            return;
        }
        ruler->range.high += isnan(ruler->axis.max) ? stretch * range_size(data) : 0;
    }
    ruler->range = data;
    ruler_fit_beside(ruler, top, bottom, false);
}

double ruler_gutter(const Ruler *ruler)
{
    double widest = 0;
    if (ruler->axis.kind == AXIS_CATEGORY) {
        widest = categories_width_beside(&ruler->axis, &ruler->scale);
    }
    for (size_t i = 0; i < ruler->ticks.count; i++) {
        widest = fmax(widest, tick_width(&ruler->ticks.items[i]));
    }
    return ceil(widest) + RULER_GAP;
}

static Label tick_label(const Theme *theme, const Tick *tick, Spot at, Align align)
{
    return label_at(at, align, tick_font(tick), tick->major ? theme->text : theme->soft_text,
                    tick->label);
}

void ruler_label_across(Scene *scene, const Theme *theme, const Ruler *ruler, Rect room)
{
    room = (Rect){room.x, room.y + RULER_GAP, room.width, room.height - RULER_GAP};
    if (ruler->axis.kind == AXIS_CATEGORY) {
        categories_label_across(scene, theme, &ruler->axis, &ruler->scale, room);
    }
    double free_from = room.x;
    for (size_t i = 0; i < ruler->ticks.count; i++) {
        const Tick *tick = &ruler->ticks.items[i];
        Spot at = {scale_place(&ruler->scale, tick->value),
                   room.y + font_line_height(FONT_TICK) / 2};
        Label label = tick_label(theme, tick, at, ALIGN_CENTER);
        label.box.x = fmin(fmax(label.box.x, room.x), rect_right(room) - label.box.width);
        if (label.box.x >= free_from) {
            scene_label(scene, label);
            free_from = rect_right(label.box) + LABEL_GAP / 2.0;
        }
    }
}

static void label_upright(Scene *scene, const Theme *theme, const Ruler *ruler, Rect room,
                          Align align)
{
    size_t first = scene->label_count;
    for (size_t i = 0; i < ruler->ticks.count; i++) {
        Tick tick = ruler->ticks.items[i];
        tick.label = font_fit(tick_font(&tick), tick.label, room.width, ELLIPSIS_MIDDLE);
        Spot at = {align == ALIGN_RIGHT ? rect_right(room) : room.x,
                   round(scale_place(&ruler->scale, tick.value))};
        Label label = tick_label(theme, &tick, at, align);
        if (scene_has_room(scene, first, label.box)) {
            scene_label(scene, label);
        }
    }
}

void ruler_label_beside(Scene *scene, const Theme *theme, const Ruler *ruler, Rect room)
{
    room.width -= RULER_GAP;
    if (ruler->axis.kind == AXIS_CATEGORY) {
        categories_label_beside(scene, theme, &ruler->axis, &ruler->scale, room);
    }
    label_upright(scene, theme, ruler, room, ALIGN_RIGHT);
}

void ruler_label_opposite(Scene *scene, const Theme *theme, const Ruler *ruler, Rect room)
{
    room.x += RULER_GAP;
    room.width -= RULER_GAP;
    label_upright(scene, theme, ruler, room, ALIGN_LEFT);
}

void ruler_grid(Scene *scene, const Theme *theme, const Ruler *ruler, Rect area, bool across)
{
    /* The lines are translucent, so that they show through shading. */
    const double faint = 0.05;
    const double usual = 0.09;
    const double strong = 0.3;
    bool values = ruler->round_ends;
    for (size_t i = 0; i < ruler->ticks.count; i++) {
        const Tick *tick = &ruler->ticks.items[i];
        double place = round(scale_place(&ruler->scale, tick->value));
        Rect line =
            across ? (Rect){place, area.y, 1, area.height} : (Rect){area.x, place, area.width, 1};
        double opacity = values || tick->major ? usual : faint;
        scene_box(scene, LAYER_GRID, line,
                  color_with_opacity(theme->text, values && tick->value == 0 ? strong : opacity));
    }
}

const char *axis_caption(const Axis *axis)
{
    const char *text = axis->label;
    if (ticks_omit_unit(axis->unit)) {
        text = text != NULL ? intern_format("%s (%s)", text, axis->unit) : axis->unit;
    }
    if (axis->log) {
        text = text != NULL ? intern_format("%s, log scale", text) : "log scale";
    }
    return text;
}
