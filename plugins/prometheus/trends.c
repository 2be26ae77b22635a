/* What the default report charts: a few metrics, with counters turned into rates. */
#include "prometheus/slices.h"
#include "prometheus/tables.h"

#include <stdlib.h>

typedef struct Trends {
    const Collection *collection;
    PrTable *table;
    PrDict *metrics;    /* in order of choice; those past `most` are left out */
    const char **units; /* of each of those */
    PrDict *lines;
    size_t most;
} Trends;

static bool is_chartable(const Series *series)
{
    bool is_timed = series->point_count > 1 && series->points[0].time != PR_NULL_INT;
    bool is_bucket = series->meaning.kind == KIND_COUNTER && series_label(series, "le") != NULL;
    return is_timed && !is_bucket && series->meaning.kind != KIND_CODE;
}

static const char *rate_unit(const char *unit)
{
    static const char *const UNITS[][2] = {{"B", "B/s"}, {"J", "W"},     {"mJ", "mW"},
                                           {"s", "s/s"}, {"ns", "ns/s"}, {"µs", "µs/s"}};
    for (size_t i = 0; unit != NULL && i < PR_COUNT(UNITS); i++) {
        if (strcmp(unit, UNITS[i][0]) == 0) {
            return UNITS[i][1];
        }
    }
    return NULL;
}

/* A chart of many lines draws their middle, so slices do not share one with whole cards. */
static const char *chart_title(const Series *series)
{
    return series_slice(series) != NULL && !series_echoes_card(series)
               ? pr_intern_format("%s of MIG slices", series_title(series))
               : series_title(series);
}

/* Two series whose short names agree must not be drawn as one line. */
static const char *line_name(const Trends *trends, const Series *series)
{
    if (series->is_repeat != NULL) {
        return place_name(series_node(series), series_gpu(series));
    }
    const char *key[] = {chart_title(series), series_short_name(series, NULL)};
    size_t count = pr_dict_count(trends->lines);
    bool is_new = pr_dict_add(trends->lines, (PrText){(const char *)key, sizeof key}) == count;
    return is_new ? key[1] : series->label_text;
}

/* `shown_unit` is the chart's: exporters of two releases state one thing in two units. */
static void write_trend(const Trends *trends, const Series *series, const char *shown_unit)
{
    const PrUnit *from = pr_unit(pr_text_of(series->meaning.unit));
    const PrUnit *to = pr_unit(pr_text_of(shown_unit));
    bool converts = from != NULL && to != NULL && from != to && pr_units_convert(from, to);
    shown_unit = converts ? shown_unit : series->meaning.unit;
    /* Faults are too rare to have a rate. */
    bool is_counter = series->meaning.kind == KIND_COUNTER && series->meaning.fault == FAULT_NONE;
    char *title = pr_format("%s%s", chart_title(series), is_counter ? " per second" : "");
    const char *name = line_name(trends, series);
    const char *unit = is_counter ? rate_unit(shown_unit) : shown_unit;
    for (size_t i = is_counter ? 1 : 0; i < series->point_count; i++) {
        if (series->is_repeat != NULL && series->is_repeat[i]) {
            continue;
        }
        Point point = series->points[i];
        if (is_counter) {
            Point before = series->points[i - 1];
            double seconds = ((double)point.time - (double)before.time) / (double)PR_SECOND;
            bool is_known = seconds > 0 && !isnan(before.value);
            point.value = is_known ? counter_step(before.value, point.value) / seconds : NAN;
        }
        point.value = converts ? pr_unit_convert(point.value, from, to) : point.value;
        PrValue row[] = {pr_int(point.time), pr_text(title), pr_text(name), pr_real(point.value),
                         pr_text(unit)};
        pr_add_row(trends->table, row);
    }
    free(title);
}

static void write_some(const Trends *trends, bool known_ones)
{
    const Collection *collection = trends->collection;
    for (size_t i = 0; i < collection->count; i++) {
        const Series *series = &collection->series[i];
        if (!is_chartable(series) || (series->meaning.title != NULL) != known_ones) {
            continue;
        }
        size_t chart = pr_dict_add(trends->metrics, pr_text_of(chart_title(series)));
        if (chart < trends->most) {
            const char **unit = &trends->units[chart];
            *unit = *unit != NULL ? *unit : series->meaning.unit;
            write_trend(trends, series, *unit);
        }
    }
}

void tables_write_trends(const Collection *collection)
{
    PrSource *source = collection->source;
    size_t most = (size_t)pr_option_number(source, "max_charts");
    Trends trends = {
        collection,       pr_table_open(source, "trends", NULL, 0),
        pr_dict_create(), pr_arena_allocate(pr_arena(source), most + 1, sizeof(char *)),
        pr_dict_create(), most};
    write_some(&trends, true);
    write_some(&trends, false);
    size_t count = pr_dict_count(trends.metrics);
    if (count > trends.most) {
        pr_note(collection->source, PR_INFO, NULL, 0,
                "metrics without a chart: %zu; max_charts allows %zu", count - trends.most,
                trends.most);
    }
    pr_dict_destroy(trends.metrics);
    pr_dict_destroy(trends.lines);
}
