#include "render/html/chart_data.h"

#include "base/buffer.h"
#include "render/chart/marks/marks.h"
#include "render/html/numbers.h"
#include "render/paint/theme.h"
#include "table/unit.h"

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

static void begin_array(PrJsonWriter *json, const char *name)
{
    pr_json_open(json, name, '[', PR_JSON_ONE_LINE);
}

static void begin_object(PrJsonWriter *json, const char *name)
{
    pr_json_open(json, name, '{', PR_JSON_ONE_LINE);
}

/* The script takes no null for text. */
static void add_text(PrJsonWriter *json, const char *name, const char *text)
{
    pr_json_put_text(json, name, text != NULL ? text : "");
}

static void add_texts(PrJsonWriter *json, const char *name, const char *const *texts, size_t count)
{
    begin_array(json, name);
    for (size_t i = 0; i < count; i++) {
        add_text(json, NULL, texts[i]);
    }
    pr_json_close(json, ']');
}

/* The units that figures move between, so that the script needs no table of its own. */
static void add_scales(PrJsonWriter *json, const char *unit)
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
                begin_object(json, NULL);
                number_put(json, "from", from_one ? scale.size : magnitude);
                number_put(json, "size", scale.size);
                add_text(json, "name", scale.name);
                pr_json_close(json, '}');
                previous_size = scale.size;
            }
        }
    }
    pr_json_close(json, ']');
}

static void add_axis(PrJsonWriter *json, const char *name, const Axis *axis)
{
    begin_object(json, name);
    add_text(json, "label", axis->label);
    add_text(json, "unit", axis->unit);
    add_scales(json, axis->unit);
    pr_json_put_flag(json, "log", axis->log);
    pr_json_put_flag(json, "whole", axis->whole);
    number_put(json, "min", axis->min);
    number_put(json, "max", axis->max);
    pr_json_close(json, '}');
}

static void add_rules(PrJsonWriter *json, const char *name, const Rule *rules, size_t count)
{
    begin_array(json, name);
    for (size_t i = 0; i < count; i++) {
        if (isfinite(rules[i].at)) {
            begin_object(json, NULL);
            number_put(json, "at", rules[i].at);
            add_text(json, "label", rules[i].label);
            pr_json_close(json, '}');
        }
    }
    pr_json_close(json, ']');
}

/* `member` is the offset of a double in a Point. */
static void add_column(PrJsonWriter *json, const char *name, const Series *series, size_t member,
                       Precision precision)
{
    double *values = mem_allocate(series->count, sizeof *values);
    for (size_t i = 0; i < series->count; i++) {
        memcpy(&values[i], (const char *)&series->points[i] + member, sizeof *values);
    }
    numbers_put(json, name, values, series->count, precision);
    free(values);
}

static void add_points(PrJsonWriter *json, const Chart *chart, const Panel *panel,
                       const Series *series)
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

static void add_series(PrJsonWriter *json, const Chart *chart, const Panel *panel,
                       const Series *series)
{
    begin_object(json, NULL);
    add_text(json, "name", series->name);
    number_put(json, "color", (double)(series->color % PALETTE_SIZE));
    pr_json_put_flag(json, "muted", series->muted);
    pr_json_put_flag(json, "highlighted", series->highlight > 0);
    pr_json_put_flag(json, "folded", series->folded);
    pr_json_put_flag(json, "dots", series->dots);
    pr_json_put_flag(json, "guide", series->guide);
    number_put(json, "width", series->width);
    add_points(json, chart, panel, series);
    pr_json_close(json, '}');
}

static void add_panel(PrJsonWriter *json, const Chart *chart, const Panel *panel)
{
    begin_object(json, NULL);
    add_text(json, "title", panel->title);
    add_text(json, "mark", panel->mark->name);
    add_axis(json, "y", &panel->y);
    pr_json_put_flag(json, "markers", panel->markers);
    pr_json_put_flag(json, "step", panel->step);
    pr_json_put_flag(json, "stacked", panel->stacked);
    add_texts(json, "states", panel->states, panel->state_count);
    add_rules(json, "thresholds", panel->thresholds, panel->threshold_count);
    add_rules(json, "annotations", panel->annotations, panel->annotation_count);
    begin_array(json, "series");
    for (size_t i = 0; i < panel->series_count; i++) {
        add_series(json, chart, panel, &panel->series[i]);
    }
    pr_json_close(json, ']');
    pr_json_close(json, '}');
}

static void add_offset(PrJsonWriter *json, const PrZone *zone, PrTime time)
{
    begin_array(json, NULL);
    pr_json_put_integer(json, NULL, time / PR_SECOND);
    pr_json_put_integer(json, NULL, zone_offset(zone, time) / PR_SECOND);
    pr_json_close(json, ']');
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

static void add_offsets(PrJsonWriter *json, const Chart *chart)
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
    pr_json_close(json, ']');
}

static void add_chart(PrJsonWriter *json, const Chart *chart)
{
    begin_object(json, NULL);
    add_axis(json, "x", &chart->x);
    add_offsets(json, chart);
    add_text(json, "zone", zone_name(chart->zone));
    number_put(json, "columns", (double)chart->columns);
    pr_json_put_flag(json, "shareY", chart->share_y);
    number_put(json, "height", chart->height);
    begin_array(json, "panels");
    for (size_t i = 0; i < chart->panel_count; i++) {
        add_panel(json, chart, &chart->panels[i]);
    }
    pr_json_close(json, ']');
    pr_json_close(json, '}');
}

void chart_data_append(PrBuffer *json, const Chart *chart)
{
    PrJsonWriter writer = {.is_compact = true};
    add_chart(&writer, chart);
    for (PrText rest = buffer_text(&writer.text); rest.size > 0;) {
        buffer_append(json, pr_text_cut(&rest, '<'));
        buffer_add(json, rest.size > 0 ? "\\u003c" : "");
    }
    buffer_release(&writer.text);
}
