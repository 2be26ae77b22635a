#include "render/html/chart_data.h"

#include "base/buffer.h"
#include "render/chart/marks/marks.h"
#include "render/html/numbers.h"
#include "render/paint/theme.h"
#include "table/unit.h"
#include "text/quote.h"
#include "time/calendar.h"

/* Seconds that a PrTime can hold, with room to spare. */
static const double FARTHEST_TIME = 9e9;
/* No zone keeps an offset for less. */
static const PrTime OFFSET_SEARCH_STEP = 7 * PR_DAY;

enum { SMALLEST_SCALE_POWER = -9, LARGEST_SCALE_POWER = 18 };

/* Whether there is any x; if so, the least and the greatest. */
static bool find_extent(const Chart *chart, double *first, double *last)
{
    *first = INFINITY;
    *last = -INFINITY;
    for (size_t p = 0; p < chart->panel_count; p++) {
        const Panel *panel = &chart->panels[p];
        for (size_t i = 0; i < panel->series_count; i++) {
            const Series *series = &panel->series[i];
            for (size_t j = 0; j < series->count; j++) {
                double x = series->points[j].x;
                *first = x < *first ? x : *first;
                *last = x + series->width > *last ? x + series->width : *last;
            }
        }
    }
    return isfinite(*last - *first);
}

static bool has_error_bars(const Panel *panel)
{
    bool has_whiskers = false;
    for (const Series *own = panel->series; own < panel->series + panel->series_count; own++) {
        for (size_t i = 0; panel->mark->can_lie_down && i < own->count; i++) {
            has_whiskers = has_whiskers || !isnan(own->points[i].low);
        }
        has_whiskers = has_whiskers || own->has_error_bars;
    }
    return has_whiskers;
}

bool chart_is_live(const Chart *chart)
{
    if (chart->x.kind == AXIS_CATEGORY || chart->x.log) {
        return false;
    }
    for (size_t i = 0; i < chart->panel_count; i++) {
        const Panel *panel = &chart->panels[i];

        bool is_cloud = panel->mark->statistic == STATISTIC_ROWS && chart->x.kind != AXIS_TIME;
        if (!mark_type(panel)->is_live || panel->horizontal || is_cloud || panel->overlay != NULL ||
            has_error_bars(panel)) {
            return false;
        }
    }
    double first = 0;
    double last = 0;
    return find_extent(chart, &first, &last);
}

static void append_text(PrBuffer *json, const char *text)
{
    PrBuffer quoted = {0};
    quote_add(&quoted, text, PR_QUOTE_JSON);
    PrText rest = buffer_text(&quoted);
    while (rest.size > 0) {
        buffer_append(json, pr_text_cut(&rest, '<'));
        buffer_add(json, rest.size > 0 ? "\\u003c" : "");
    }
    buffer_release(&quoted);
}

/* Starts an array's next item, or an object's next member. */
static void begin_item(PrBuffer *json)
{
    char before = json->data[json->size - 1];
    buffer_add(json, before == '[' || before == '{' ? "" : ",");
}

static void begin_member(PrBuffer *json, const char *name)
{
    begin_item(json);
    buffer_format(json, "\"%s\":", name);
}

static void begin_array(PrBuffer *json, const char *name)
{
    begin_member(json, name);
    buffer_add_char(json, '[');
}

static void add_text(PrBuffer *json, const char *name, const char *text)
{
    begin_member(json, name);
    append_text(json, text);
}

static void add_number(PrBuffer *json, const char *name, double number)
{
    begin_member(json, name);
    number_append_json(json, number);
}

static void add_flag(PrBuffer *json, const char *name, bool flag)
{
    begin_member(json, name);
    buffer_add(json, flag ? "true" : "false");
}

static void add_texts(PrBuffer *json, const char *name, const char *const *texts, size_t count)
{
    begin_array(json, name);
    for (size_t i = 0; i < count; i++) {
        begin_item(json);
        append_text(json, texts[i]);
    }
    buffer_add_char(json, ']');
}

static void begin_object(PrBuffer *json)
{
    begin_item(json);
    buffer_add_char(json, '{');
}

/* The units that figures move between, so that the script needs no table of its own. */
static void add_scales(PrBuffer *json, const char *unit)
{
    static const double FACTORS[] = {1, 2, 5};
    begin_array(json, "scales");
    double previous_size = 0;
    for (int power = SMALLEST_SCALE_POWER; power <= LARGEST_SCALE_POWER; power++) {
        for (size_t i = 0; i < PR_COUNT(FACTORS); i++) {
            double magnitude = FACTORS[i] * pow(10, power);
            UnitScale scale = unit_scale(magnitude, unit);
            if (scale.size != previous_size) {
                bool from_one = unit_scale(scale.size, unit).size == scale.size;
                begin_object(json);
                add_number(json, "from", from_one ? scale.size : magnitude);
                add_number(json, "size", scale.size);
                add_text(json, "name", scale.name);
                buffer_add_char(json, '}');
                previous_size = scale.size;
            }
        }
    }
    buffer_add_char(json, ']');
}

static void add_axis(PrBuffer *json, const char *name, const Axis *axis)
{
    begin_member(json, name);
    buffer_add_char(json, '{');
    add_text(json, "label", axis->label);
    add_text(json, "unit", axis->unit);
    add_scales(json, axis->unit);
    add_flag(json, "log", axis->log);
    add_flag(json, "whole", axis->whole);
    add_number(json, "min", axis->min);
    add_number(json, "max", axis->max);
    buffer_add_char(json, '}');
}

static void add_rules(PrBuffer *json, const char *name, const Rule *rules, size_t count)
{
    begin_array(json, name);
    for (size_t i = 0; i < count; i++) {
        if (isfinite(rules[i].at)) {
            begin_object(json);
            add_number(json, "at", rules[i].at);
            add_text(json, "label", rules[i].label);
            buffer_add_char(json, '}');
        }
    }
    buffer_add_char(json, ']');
}

/* `member` is the offset of a double in a Point. */
static void add_column(PrBuffer *json, const char *name, const Series *series, size_t member,
                       Precision precision)
{
    double *values = mem_allocate(series->count, sizeof *values);
    for (size_t i = 0; i < series->count; i++) {
        memcpy(&values[i], (const char *)&series->points[i] + member, sizeof *values);
    }
    begin_member(json, name);
    numbers_append(json, values, series->count, precision);
    free(values);
}

static void add_points(PrBuffer *json, const Chart *chart, const Panel *panel, const Series *series)
{
    bool is_state = panel->mark->statistic == STATISTIC_STATES;
    bool are_means = (series->folded || is_state) && !panel->y.log;
    add_column(json, "x", series, offsetof(Point, x),
               chart->x.kind == AXIS_TIME ? PRECISION_TIME : PRECISION_EXACT);
    add_column(json, "y", series, offsetof(Point, y), are_means ? PRECISION_MEAN : PRECISION_EXACT);
    if (!is_state) {
        Precision precision = are_means ? PRECISION_EXTREME : PRECISION_EXACT;
        add_column(json, "low", series, offsetof(Point, low), precision);
        add_column(json, "high", series, offsetof(Point, high), precision);
    }
    if (series->hover != NULL) {
        add_texts(json, "hover", series->hover, series->count);
    }
}

static void add_series(PrBuffer *json, const Chart *chart, const Panel *panel, const Series *series)
{
    begin_object(json);
    add_text(json, "name", series->name);
    add_number(json, "color", (double)(series->color % PALETTE_SIZE));
    add_flag(json, "muted", series->muted);
    add_flag(json, "highlighted", series->highlight > 0);
    add_flag(json, "folded", series->folded);
    add_flag(json, "dots", series->dots);
    add_flag(json, "guide", series->guide);
    add_number(json, "width", series->width);
    add_points(json, chart, panel, series);
    buffer_add_char(json, '}');
}

static void add_panel(PrBuffer *json, const Chart *chart, const Panel *panel)
{
    begin_object(json);
    add_text(json, "title", panel->title);
    add_text(json, "mark", panel->mark->name);
    add_axis(json, "y", &panel->y);
    add_flag(json, "markers", panel->markers);
    add_flag(json, "step", panel->step);
    add_flag(json, "stacked", panel->stacked);
    add_texts(json, "states", panel->states, panel->state_count);
    add_rules(json, "thresholds", panel->thresholds, panel->threshold_count);
    add_rules(json, "annotations", panel->annotations, panel->annotation_count);
    begin_array(json, "series");
    for (size_t i = 0; i < panel->series_count; i++) {
        add_series(json, chart, panel, &panel->series[i]);
    }
    buffer_add(json, "]}");
}

static void add_offset(PrBuffer *json, const PrZone *zone, PrTime time)
{
    begin_item(json);
    buffer_format(json, "[%lld,%lld]", (long long)(time / PR_SECOND),
                  (long long)(zone_offset(zone, time) / PR_SECOND));
}

/* The first second after `before` whose offset is that of `after`. */
static PrTime find_change(const PrZone *zone, PrTime before, PrTime after)
{
    while (after - before > PR_SECOND) {
        PrTime middle = before + (after - before) / PR_SECOND / 2 * PR_SECOND;
        if (zone_offset(zone, middle) == zone_offset(zone, before)) {
            before = middle;
        } else {
            after = middle;
        }
    }
    return after;
}

static PrTime whole_seconds(double seconds)
{
    return (PrTime)fmax(-FARTHEST_TIME, fmin(seconds, FARTHEST_TIME)) * PR_SECOND;
}

static void add_offsets(PrBuffer *json, const Chart *chart)
{
    double first = 0;
    double last = 0;
    begin_array(json, "offsets");
    if (chart->x.kind == AXIS_TIME && find_extent(chart, &first, &last)) {
        PrTime time = whole_seconds(fmin(first, chart->x.min));
        PrTime end = whole_seconds(fmax(last, chart->x.max));
        add_offset(json, chart->zone, time);
        for (; time <= end; time += OFFSET_SEARCH_STEP) {
            PrTime next = time + OFFSET_SEARCH_STEP;
            if (zone_offset(chart->zone, next) != zone_offset(chart->zone, time)) {
                add_offset(json, chart->zone, find_change(chart->zone, time, next));
            }
        }
    }
    buffer_add_char(json, ']');
}

void chart_data_append(PrBuffer *json, const Chart *chart)
{
    buffer_add_char(json, '{');
    add_axis(json, "x", &chart->x);
    add_offsets(json, chart);
    add_text(json, "zone", zone_name(chart->zone));
    add_number(json, "columns", (double)chart->columns);
    add_flag(json, "shareY", chart->share_y);
    add_number(json, "height", chart->height);
    begin_array(json, "panels");
    for (size_t i = 0; i < chart->panel_count; i++) {
        add_panel(json, chart, &chart->panels[i]);
    }
    buffer_add(json, "]}");
}
