#include "render/chart/evidence_plot.h"

#include "base/buffer.h"
#include "render/wording/captions.h"
#include "table/unit.h"
#include "text/text.h"
#include "time/calendar.h"

static const Font LABEL_FONT = {.size = 10};
static const Font VALUE_FONT = {.size = 10, .face = FACE_BOLD};
static const double TROUBLE_TINT = 0.09;
static const double LINE_WIDTH = 1.4;
static const double DOT_RADIUS = 2.4;

enum { VALUES_WIDTH = 54, LABEL_GAP = 6, FOOT_GAP = 2, INSET = 4, LEAST_TROUBLE_WIDTH = 3 };

typedef struct Plotter {
    EvidencePlot *plot;
    const Document *document;
    const Evidence *evidence;
    Rect box;
    EvidenceRange range;
} Plotter;

bool story_has_plot(const Story *story)
{
    const PrEvidence *series = &story->evidence.series;
    size_t known = 0;
    for (size_t i = 0; i < series->count; i++) {
        known += isfinite(series->values[i]) != 0;
    }
    return known > 1;
}

/* With no level to compare it with, a percentage is read against its whole scale: 0% to 2% of a
 * GPU is a flat line, and no wild swing. */
EvidenceRange evidence_range(const Evidence *evidence)
{
    const PrEvidence *series = &evidence->series;
    EvidenceRange range = {NAN, NAN};
    if (isfinite(evidence->baseline)) {
        range = (EvidenceRange){evidence->baseline, evidence->baseline};
    } else if (text_equal(series->unit, "%")) {
        range = (EvidenceRange){0, 100};
    }
    for (size_t i = 0; i < series->count; i++) {
        if (isfinite(series->values[i])) {
            range.low = fmin(range.low, series->values[i]);
            range.high = fmax(range.high, series->values[i]);
        }
    }
    return range;
}

/* In halves, so that the span of huge values stays finite. */
static double y_of(const Plotter *plotter, double value)
{
    Rect area = plotter->plot->area;
    double span = plotter->range.high / 2 - plotter->range.low / 2;
    double up =
        span > 1e-9 * fabs(plotter->range.high) ? (value / 2 - plotter->range.low / 2) / span : 0.5;
    return isfinite(value) ? area.y + INSET + (1 - up) * (area.height - 2 * INSET) : NAN;
}

static bool has_times(const PrEvidence *series)
{
    return series->times != NULL && series->times[series->count - 1] > series->times[0];
}

static double x_of(const Plotter *plotter, PrTime time)
{
    const PrEvidence *series = &plotter->evidence->series;
    double first = (double)series->times[0];
    double share = ((double)time - first) / ((double)series->times[series->count - 1] - first);
    return plotter->plot->area.x + clamp(share, 0, 1) * plotter->plot->area.width;
}

static void place_spots(Plotter *plotter)
{
    const PrEvidence *series = &plotter->evidence->series;
    EvidencePlot *plot = plotter->plot;
    double step = plot->area.width / (double)(series->count - 1);
    for (size_t i = 0; i < series->count; i++) {
        double x = has_times(series) ? x_of(plotter, series->times[i]) : plot->area.x + i * step;
        plot->spots[i] = (Spot){x, y_of(plotter, series->values[i])};
    }
}

/* `end` is PR_NULL_INT while the trouble lasts. The line changes colour where it leaves the last
 * good value. */
static void place_trouble(Plotter *plotter, PrTime onset, PrTime end)
{
    EvidencePlot *plot = plotter->plot;
    plot->end_troubled = plot->spot_count;
    if (onset == PR_NULL_INT || !has_times(&plotter->evidence->series)) {
        return;
    }
    double left = x_of(plotter, onset);
    double right = end != PR_NULL_INT ? fmax(left, x_of(plotter, end)) : rect_right(plot->area);
    plot->trouble =
        (Rect){left, plot->area.y, fmax(right - left, LEAST_TROUBLE_WIDTH), plot->area.height};
    while (plot->first_troubled + 2 < plot->spot_count &&
           plot->spots[plot->first_troubled + 1].x < left) {
        plot->first_troubled++;
    }
    while (plot->end_troubled > plot->first_troubled + 1 &&
           plot->spots[plot->end_troubled - 1].x > right) {
        plot->end_troubled--;
    }
}

/* The first to ask for a place keeps it. */
static void try_label(Plotter *plotter, Spot at, Align align, Font font, const char *text)
{
    EvidencePlot *plot = plotter->plot;
    Rect box = {0, 0, font_width(font, text), font_line_height(font)};
    box.x =
        clamp(at.x - align * box.width / 2, plotter->box.x, rect_right(plotter->box) - box.width);
    box.y = fmax(at.y, plotter->box.y);
    Rect clearance = {box.x - LABEL_GAP, box.y, box.width + 2 * LABEL_GAP, box.height};
    for (size_t i = 0; i < plot->label_count; i++) {
        if (rect_overlaps(clearance, plot->labels[i].box)) {
            return;
        }
    }
    if (plot->label_count < EVIDENCE_MOST_LABELS) {
        plot->labels[plot->label_count++] =
            (EvidenceLabel){text, box, font, font.face == FACE_BOLD};
    }
}

static void label_value(Plotter *plotter, double value, Font font)
{
    const char *text = unit_figure(value, plotter->evidence->series.unit);
    if (font_width(font, text) > VALUES_WIDTH - LABEL_GAP) {
        font.size *= (VALUES_WIDTH - LABEL_GAP) / font_width(font, text);
    }
    Spot at = {rect_right(plotter->plot->area) + LABEL_GAP,
               y_of(plotter, value) - font_line_height(font) / 2};
    try_label(plotter, at, ALIGN_LEFT, font, text);
}

static double mean_of(const double *values, size_t first, size_t end)
{
    double mean = 0;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        if (isfinite(values[i])) {
            count++;
            mean += values[i] / (double)count - mean / (double)count;
        }
    }
    return count > 0 ? mean : NAN;
}

/* The last troubled value, unless it has come far back from the worst, as a temperature does when
 * its job ends. PR_NOT_FOUND if the series, which was thinned, has none from a brief trouble. */
static size_t telling_value(const Plotter *plotter)
{
    const EvidencePlot *plot = plotter->plot;
    const double *values = plotter->evidence->series.values;
    double calm = plotter->evidence->baseline;
    calm = isfinite(calm) ? calm : mean_of(values, 0, plot->first_troubled + 1);
    double sign = mean_of(values, plot->first_troubled, plot->end_troubled) < calm ? -1 : 1;
    /* Heat that is older than the series shows no calm level to tell its direction by. */
    if (!isfinite(plotter->evidence->baseline) &&
        text_equal(plotter->evidence->series.unit, "°C")) {
        sign = 1;
    }
    size_t last = PR_NOT_FOUND;
    size_t worst = PR_NOT_FOUND;
    for (size_t i = plot->first_troubled; i < plot->end_troubled; i++) {
        if (isfinite(values[i]) && plot->spots[i].x >= plot->trouble.x) {
            worst = worst == PR_NOT_FOUND || sign * values[i] > sign * values[worst] ? i : worst;
            last = i;
        }
    }
    bool is_back =
        last != worst && fabs(plot->spots[last].y - plot->spots[worst].y) > plot->area.height / 3;
    return is_back ? worst : last;
}

static void label_values(Plotter *plotter)
{
    EvidencePlot *plot = plotter->plot;
    size_t telling = telling_value(plotter);
    plot->marked.y = NAN;
    if (telling != PR_NOT_FOUND) {
        plot->marked = plot->spots[telling];
        label_value(plotter, plotter->evidence->series.values[telling], VALUE_FONT);
    }
    if (!isnan(plot->baseline_y)) {
        label_value(plotter, plotter->evidence->baseline, LABEL_FONT);
    }
    if (isnan(plot->baseline_y) || plot->label_count < 2) {
        label_value(plotter, plotter->range.high, LABEL_FONT);
        label_value(plotter, plotter->range.low, LABEL_FONT);
    }
}

static void label_foot(Plotter *plotter, double x, Align align, const char *text)
{
    Rect area = plotter->plot->area;
    try_label(plotter, (Spot){x, rect_bottom(area) + FOOT_GAP}, align, LABEL_FONT, text);
}

static void label_time(Plotter *plotter, PrTime time, Align align)
{
    const PrEvidence *series = &plotter->evidence->series;
    double days =
        ((double)series->times[series->count - 1] - (double)series->times[0]) / (24.0 * PR_HOUR);
    const PrZone *zone = plotter->document->zone;
    const char *text = caption_day(time, zone);
    if (days < 1 || days > 300) {
        PrBuffer buffer = {0};
        time_append(&buffer, time, zone, days < 1 ? "%H:%M" : "%b %Y");
        text = buffer_intern(&buffer);
    }
    label_foot(plotter, x_of(plotter, time), align, text);
}

static bool speaks_of(const Story *story, const Event *event)
{
    for (size_t i = 0; i < story->context_count; i++) {
        if (strstr(story->context[i], event->text) != NULL) {
            return true;
        }
    }
    return false;
}

/* A line on the chart reads as a cause, so only the last event that the story speaks of gets one.
 */
static void place_event(Plotter *plotter, const Story *story)
{
    const PrEvidence *series = &plotter->evidence->series;
    PrTime onset = plotter->evidence->onset;
    PrTime latest = onset != PR_NULL_INT ? onset : series->times[series->count - 1];
    EvidencePlot *plot = plotter->plot;
    for (size_t i = plotter->document->event_count; i > 0; i--) {
        const Event *event = &plotter->document->events[i - 1];
        if (event->time >= series->times[0] && event->time <= latest && speaks_of(story, event)) {
            plot->event_x = x_of(plotter, event->time);
            label_foot(plotter, plot->event_x, ALIGN_CENTER,
                       font_fit(LABEL_FONT, event->text, plot->area.width, ELLIPSIS_END));
            return;
        }
    }
}

const EvidencePlot *evidence_place(PrArena *arena, const Document *document, const Story *story,
                                   Rect box)
{
    const PrEvidence *series = &story->evidence.series;
    EvidencePlot *plot = arena_allocate(arena, 1, sizeof *plot);
    plot->area = (Rect){box.x, box.y, box.width - VALUES_WIDTH,
                        box.height - FOOT_GAP - ceil(font_line_height(LABEL_FONT))};
    plot->spots = arena_allocate(arena, series->count, sizeof *plot->spots);
    plot->spot_count = series->count;
    Plotter plotter = {plot, document, &story->evidence, box, evidence_range(&story->evidence)};
    plot->event_x = NAN;
    plot->baseline_y = y_of(&plotter, story->evidence.baseline);
    place_spots(&plotter);
    const Finding *told = &document->findings[story->findings[0]];
    bool is_older =
        has_times(series) && story->since != PR_NULL_INT && story->since <= series->times[0];
    PrTime onset =
        story->evidence.onset == PR_NULL_INT && is_older ? story->since : story->evidence.onset;
    place_trouble(&plotter, onset, told->has_ended ? told->end : PR_NULL_INT);
    label_values(&plotter);
    if (has_times(series)) {
        place_event(&plotter, story);
        label_time(&plotter, series->times[0], ALIGN_LEFT);
        label_time(&plotter, series->times[series->count - 1], ALIGN_RIGHT);
    }
    return plot;
}

/* A value between two gaps has no line to show it. */
static void paint_series(cairo_t *canvas, const Spot *spots, size_t count, Color color)
{
    canvas_line(canvas, spots, count, (Pen){color, .width = LINE_WIDTH});
    for (size_t i = 0; i < count; i++) {
        if (!isnan(spots[i].y) && (i == 0 || isnan(spots[i - 1].y)) &&
            (i + 1 == count || isnan(spots[i + 1].y))) {
            canvas_dots(canvas, &spots[i], 1, LINE_WIDTH, color);
        }
    }
}

void evidence_paint(cairo_t *canvas, const EvidencePlot *plot, const Theme *theme, Color color)
{
    Rect area = plot->area;
    if (plot->trouble.height > 0) {
        canvas_box(canvas, plot->trouble, color_mix(theme->background, color, TROUBLE_TINT));
    }
    canvas_box(canvas, (Rect){area.x, rect_bottom(area), area.width, 0.75}, theme->border);
    if (!isnan(plot->baseline_y)) {
        Spot ends[] = {{area.x, plot->baseline_y}, {rect_right(area), plot->baseline_y}};
        canvas_line(canvas, ends, 2, (Pen){theme->muted, 0.9, true});
    }
    if (!isnan(plot->event_x)) {
        canvas_box(canvas, (Rect){plot->event_x, area.y, 0.75, area.height + FOOT_GAP + 1},
                   theme->soft_text);
    }
    if (plot->end_troubled - plot->first_troubled < plot->spot_count) {
        paint_series(canvas, plot->spots, plot->spot_count, theme->faint_text);
    }
    paint_series(canvas, plot->spots + plot->first_troubled,
                 plot->end_troubled - plot->first_troubled, color);
    if (!isnan(plot->marked.y)) {
        canvas_dots(canvas, &plot->marked, 1, DOT_RADIUS, color);
    }
}
