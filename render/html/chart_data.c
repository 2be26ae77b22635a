#include "render/html/chart_data.h"

#include "base/buffer.h"
#include "render/chart/marks/marks.h"
#include "render/html/details.h"
#include "render/html/numbers.h"
#include "render/paint/theme.h"
#include "table/unit.h"
#include "time/calendar.h"

/* Seconds that a PrTime can hold, with room to spare. */
static const double FARTHEST_TIME = 9e9;
/* No zone keeps an offset for less. */
static const PrTime OFFSET_SEARCH_STEP = 7 * PR_DAY;

enum { SMALLEST_SCALE_POWER = -9, LARGEST_SCALE_POWER = 18 };

static void widen_extent(const Series *series, double *first, double *last)
{
    for (size_t i = 0; i < series->count; i++) {
        double x = series->points[i].x;
        *first = x < *first ? x : *first;
        *last = x + series->width > *last ? x + series->width : *last;
    }
}

/* Whether there is any x; if so, the least and the greatest. */
static bool find_extent(const Chart *chart, double *first, double *last)
{
    *first = INFINITY;
    *last = -INFINITY;
    for (size_t p = 0; p < chart->panel_count; p++) {
        for (const Panel *layer = &chart->panels[p]; layer != NULL; layer = layer->overlay) {
            for (size_t i = 0; i < layer->series_count; i++) {
                widen_extent(&layer->series[i], first, last);
            }
        }
    }
    return isfinite(*last - *first);
}

bool chart_is_live(const Chart *chart)
{
    bool has_boxes = false;
    for (size_t i = 0; i < chart->panel_count; i++) {
        for (const Panel *layer = &chart->panels[i]; layer != NULL; layer = layer->overlay) {
            if (!mark_type(layer)->is_live) {
                return false;
            }
            has_boxes = has_boxes || (layer->series_count > 0 && layer->series->box_count > 0);
        }
    }
    double first = 0;
    double last = 0;
    return has_boxes || find_extent(chart, &first, &last);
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
    add_texts(json, "categories", axis->categories,
              axis->kind == AXIS_CATEGORY ? axis->category_count : 0);
    begin_array(json, "highlights");
    for (size_t i = 0; axis->highlights != NULL && i < axis->category_count; i++) {
        if (axis->highlights[i] > 0) {
            pr_json_put_integer(json, NULL, (int64_t)i);
        }
    }
    pr_json_close(json, ']');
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

/* An array of structs. */
typedef struct Members {
    const void *items;
    size_t count;
    size_t size;
} Members;

/* `member` is the offset of a double in each. */
static void add_members(PrJsonWriter *json, const char *name, Members array, size_t member,
                        Precision precision)
{
    double *values = mem_allocate(array.count, sizeof *values);
    for (size_t i = 0; i < array.count; i++) {
        memcpy(&values[i], (const char *)array.items + i * array.size + member, sizeof *values);
    }
    numbers_put(json, name, values, array.count, precision);
    free(values);
}

static void add_points(PrJsonWriter *json, const Chart *chart, const Panel *panel,
                       const Series *series)
{
    Members points = {series->points, series->count, sizeof(Point)};
    bool are_means = series->folded && !panel->y.log;
    add_members(json, "x", points, offsetof(Point, x),
                chart->x.kind == AXIS_TIME ? PRECISION_TIME : PRECISION_EXACT);
    add_members(json, "y", points, offsetof(Point, y),
                are_means ? PRECISION_MEAN : PRECISION_EXACT);
    if (!panel->mark->has_lanes) {
        Precision precision = are_means ? PRECISION_EXTREME : PRECISION_EXACT;
        add_members(json, "low", points, offsetof(Point, low), precision);
        add_members(json, "high", points, offsetof(Point, high), precision);
    }
    if (series->hover != NULL) {
        add_texts(json, "hover", series->hover, series->count);
    }
}

static void add_boxes(PrJsonWriter *json, const Series *series)
{
    begin_array(json, "boxes");
    for (const Box *box = series->boxes; box < series->boxes + series->box_count; box++) {
        Members outline = {box->outline, box->outline_count, sizeof(Slice)};
        const double quartiles[] = {box->low, box->q1, box->median, box->q3, box->high};
        begin_object(json, NULL);
        number_put(json, "x", box->x);
        numbers_put(json, "marks", quartiles, PR_COUNT(quartiles), PRECISION_EXACT);
        numbers_put(json, "outliers", box->outliers, box->outlier_count, PRECISION_EXACT);
        add_members(json, "values", outline, offsetof(Slice, value), PRECISION_MEAN);
        add_members(json, "widths", outline, offsetof(Slice, width), PRECISION_MEAN);
        pr_json_close(json, '}');
    }
    pr_json_close(json, ']');
}

typedef struct ChartWriter {
    PrJsonWriter json;
    const Chart *chart;
    DetailList details;
} ChartWriter;

static void add_series(ChartWriter *writer, const Panel *layer, const Series *series)
{
    PrJsonWriter *json = &writer->json;
    begin_object(json, NULL);
    add_text(json, "name", series->name);
    number_put(json, "color", (double)(series->color % PALETTE_SIZE));
    pr_json_put_flag(json, "muted", series->muted);
    pr_json_put_flag(json, "highlighted", series->highlight > 0);
    pr_json_put_flag(json, "folded", series->folded);
    pr_json_put_flag(json, "dots", series->dots);
    pr_json_put_flag(json, "errorBars", series->has_error_bars);
    pr_json_put_flag(json, "guide", series->guide);
    add_text(json, "guideLabel", series->guide_label);
    number_put(json, "width", series->width);
    add_points(json, writer->chart, layer, series);
    if (series->box_count > 0) {
        add_boxes(json, series);
    }
    if (series->detail != NULL) {
        number_put(json, "detail", (double)details_add(&writer->details, series->detail));
        number_put(json, "measure", (double)series->measure);
    }
    pr_json_close(json, '}');
}

static void add_layer(ChartWriter *writer, const Panel *layer)
{
    PrJsonWriter *json = &writer->json;
    begin_object(json, NULL);
    add_text(json, "mark", layer->mark->name);
    add_axis(json, "y", &layer->y);
    pr_json_put_flag(json, "second", layer->is_on_second_axis);
    pr_json_put_flag(json, "markers", layer->markers);
    pr_json_put_flag(json, "step", layer->step);
    pr_json_put_flag(json, "stacked", layer->stacked);
    add_texts(json, "states", layer->states, layer->state_count);
    begin_array(json, "series");
    for (size_t i = 0; i < layer->series_count; i++) {
        add_series(writer, layer, &layer->series[i]);
    }
    pr_json_close(json, ']');
    pr_json_close(json, '}');
}

static void add_panel(ChartWriter *writer, const Panel *panel)
{
    PrJsonWriter *json = &writer->json;
    begin_object(json, NULL);
    add_text(json, "title", panel->title);
    begin_array(json, "summedTitles");
    for (size_t i = 0; i < panel->summed_title_count; i++) {
        const SummedTitle *title = &panel->summed_titles[i];
        add_texts(json, NULL, (const char *[]){title->text, title->overall}, 2);
    }
    pr_json_close(json, ']');
    pr_json_put_flag(json, "horizontal", panel->horizontal);
    add_rules(json, "thresholds", panel->thresholds, panel->threshold_count);
    add_rules(json, "annotations", panel->annotations, panel->annotation_count);
    begin_array(json, "layers");
    for (const Panel *layer = panel; layer != NULL; layer = layer->overlay) {
        add_layer(writer, layer);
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

static void add_chart(ChartWriter *writer)
{
    PrJsonWriter *json = &writer->json;
    const Chart *chart = writer->chart;
    begin_object(json, NULL);
    add_axis(json, "x", &chart->x);
    add_offsets(json, chart);
    add_text(json, "zone", zone_name(chart->zone));
    number_put(json, "columns", (double)chart->columns);
    pr_json_put_flag(json, "shareY", chart->share_y);
    number_put(json, "height", chart->height);
    begin_array(json, "panels");
    for (size_t i = 0; i < chart->panel_count; i++) {
        add_panel(writer, &chart->panels[i]);
    }
    pr_json_close(json, ']');
    pr_json_close(json, '}');
}

void chart_data_append(PrBuffer *page, const Document *document, const Chart *chart)
{
    ChartWriter writer = {.json.is_compact = true, .chart = chart};
    add_chart(&writer);
    buffer_add(page, "<script type=\"application/json\">");
    for (PrText rest = buffer_text(&writer.json.text); rest.size > 0;) {
        buffer_append(page, pr_text_cut(&rest, '<'));
        buffer_add(page, rest.size > 0 ? "\\u003c" : "");
    }
    buffer_add(page, "</script>");
    if (writer.details.count > 0) {
        buffer_add(page, "<script type=\"application/json\">");
        details_append(page, &writer.details, document, chart);
        buffer_add(page, "</script>");
    }
    free(writer.details.items);
    buffer_release(&writer.json.text);
}
