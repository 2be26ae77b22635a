#include "prometheus/series.h"

#include <stdlib.h>

static int compare_labels(const void *a, const void *b)
{
    return strcmp(((const Label *)a)->name, ((const Label *)b)->name);
}

static void append_escaped(PrBuffer *text, const char *value)
{
    while (*value != '\0') {
        size_t plain = strcspn(value, "\\\"\n");
        pr_append(text, (PrText){value, plain});
        value += plain;
        if (*value != '\0') {
            pr_append_format(text, "\\%c", *value == '\n' ? 'n' : *value);
            value++;
        }
    }
}

const char *series_label_text(const Series *series, const char *left_out)
{
    PrBuffer text = {0};
    for (size_t i = 0; i < series->label_count; i++) {
        const Label *label = &series->labels[i];
        if (left_out == NULL || strcmp(label->name, left_out) != 0) {
            pr_append_format(&text, "%s%s=\"", text.size > 0 ? "," : "", label->name);
            append_escaped(&text, label->value);
            pr_append_string(&text, "\"");
        }
    }
    return pr_buffer_intern(&text);
}

const char *series_label(const Series *series, const char *name)
{
    for (size_t i = 0; i < series->label_count; i++) {
        if (strcmp(series->labels[i].name, name) == 0) {
            return series->labels[i].value;
        }
    }
    return NULL;
}

/* "host" of "host:9100" or "[::1]:9100". */
static const char *without_port(const char *address)
{
    const char *colon = strrchr(address, ':');
    bool has_port =
        colon != NULL && colon > address && colon[1 + strspn(colon + 1, "0123456789")] == '\0';
    return has_port ? pr_intern((PrText){address, (size_t)(colon - address)}) : address;
}

const char *series_node(const Series *series)
{
    static const char *const LABELS[] = {"node_name", "Hostname", "hostname", "node"};
    for (size_t i = 0; i < PR_COUNT(LABELS); i++) {
        const char *node = series_label(series, LABELS[i]);
        if (node != NULL) {
            return node;
        }
    }
    /* Most exporters describe the host that they run on. Kubernetes's describe the cluster. */
    const char *instance = series_label(series, "instance");
    PrText origin = pr_text_of(series->origin);
    return instance == NULL || pr_text_holds(origin, "kube_") || pr_text_holds(origin, "kueue_")
               ? NULL
               : without_port(instance);
}

const char *series_gpu(const Series *series)
{
    const char *index = series_label(series, "gpu");
    const char *uuid = series_label(series, "UUID");
    uuid = uuid != NULL ? uuid : series_label(series, "gpu_uuid");
    return uuid == NULL || (index != NULL && series_node(series) != NULL) ? index : uuid;
}

/* To Prometheus an empty label is the same as none. */
static void tidy_labels(SeriesName *name)
{
    size_t kept = 0;
    for (size_t i = 0; i < name->label_count; i++) {
        if (name->labels[i].value[0] != '\0') {
            name->labels[kept++] = name->labels[i];
        }
    }
    name->label_count = kept;
    qsort(name->labels, kept, sizeof(Label), compare_labels);
}

bool collection_find(Collection *collection, SeriesName *name, size_t *number, PrError *error)
{
    if (collection->keys == NULL) {
        collection->keys = pr_dict_create();
    }
    tidy_labels(name);
    Series series = {name->metric, name->origin, .labels = name->labels,
                     .label_count = name->label_count, .meaning = name->meaning};
    series.label_text = series_label_text(&series, NULL);
    const char *key[] = {series.metric, series.label_text};
    *number = pr_dict_add(collection->keys, (PrText){(const char *)key, sizeof key});
    if (*number < collection->count) {
        return true;
    }
    if (*number >= MAX_SERIES) {
        return pr_fail(error, "there are over %d series; select fewer", MAX_SERIES);
    }
    series.labels = pr_allocate(series.label_count + 1, sizeof(Label));
    memcpy(series.labels, name->labels, series.label_count * sizeof(Label));
    collection->series = pr_array_append(collection->series, collection->count, sizeof series);
    collection->series[collection->count++] = series;
    return true;
}

const Series *collection_look_up(const Collection *collection, const char *metric,
                                 const char *label_text)
{
    const char *key[] = {metric, label_text};
    size_t number = pr_dict_find(collection->keys, (PrText){(const char *)key, sizeof key});
    return number != PR_NOT_FOUND ? &collection->series[number] : NULL;
}

void collection_add(Collection *collection, size_t number, Point point)
{
    Series *series = &collection->series[number];
    if (metric_is_no_reading(series->origin, point.value)) {
        point.value = NAN;
    }
    series->points = pr_array_append(series->points, series->point_count, sizeof point);
    series->points[series->point_count++] = point;
}

/* Of points at one time, readings come first, and the greatest of those. */
static int compare_points(const void *a, const void *b)
{
    const Point *first = a;
    const Point *second = b;
    if (first->time != second->time) {
        return first->time < second->time ? -1 : 1;
    }
    if (isnan(first->value) || isnan(second->value)) {
        return !!isnan(first->value) - !!isnan(second->value);
    }
    return (first->value < second->value) - (first->value > second->value);
}

static bool needs_sorting(const Series *series)
{
    bool is_out_of_order = false;
    for (size_t i = 0; i < series->point_count; i++) {
        if (series->points[i].time == PR_NULL_INT) {
            return false;
        }
        is_out_of_order |= i > 0 && series->points[i].time <= series->points[i - 1].time;
    }
    return is_out_of_order;
}

/* Scrapes that overlap repeat samples. If they disagree, either may be another host's, so neither
 * is believed; but a fault did occur somewhere, and stays. Returns how many values were lost. */
static int64_t drop_repeats(Series *series)
{
    size_t kept = 0;
    int64_t lost = 0;
    for (size_t i = 0; i < series->point_count;) {
        Point point = series->points[i];
        int64_t others = 0;
        for (i++; i < series->point_count && series->points[i].time == point.time; i++) {
            others += islessgreater(series->points[i].value, series->points[i - 1].value);
        }
        bool is_doubtful = others > 0 && series->meaning.fault == FAULT_NONE;
        lost += others + is_doubtful;
        series->points[kept++] = (Point){point.time, is_doubtful ? NAN : point.value};
    }
    series->point_count = kept;
    return lost;
}

void collection_sort(Collection *collection)
{
    for (size_t i = 0; i < collection->count; i++) {
        Series *series = &collection->series[i];
        if (!needs_sorting(series)) {
            continue;
        }
        qsort(series->points, series->point_count, sizeof(Point), compare_points);
        int64_t conflicts = drop_repeats(series);
        if (conflicts > 0) {
            pr_skip(collection->source, NULL, 0, conflicts,
                    "%s has two values at one time; if they are of two hosts, give them an "
                    "'instance' label",
                    series->metric);
        }
    }
}

void collection_release(Collection *collection)
{
    for (size_t i = 0; i < collection->count; i++) {
        free(collection->series[i].labels);
        free(collection->series[i].points);
        free(collection->series[i].is_repeat);
    }
    free(collection->series);
    pr_dict_destroy(collection->keys);
}

Figures series_figures(const Series *series, const PrPeriod *period)
{
    Figures figures = {.min = NAN, .max = NAN, .last = NAN, .before = NAN};
    double sum = 0;
    double increase = 0;
    for (size_t i = 0; i < series->point_count; i++) {
        double value = series->points[i].value;
        if (!point_is_within(series->points[i], period)) {
            bool is_earlier = series->points[i].time < period->start && !isnan(value);
            figures.before = is_earlier ? value : figures.before;
            continue;
        }
        if (isnan(value)) {
            figures.missing++;
            continue;
        }
        double previous = figures.readings++ > 0 ? figures.last : figures.before;
        increase += isnan(previous) ? 0 : counter_step(previous, value);
        sum += value;
        figures.min = fmin(figures.min, value);
        figures.max = fmax(figures.max, value);
        figures.last = value;
    }
    Kind kind = series->meaning.kind;
    figures.mean = kind == KIND_GAUGE ? sum / (double)figures.readings : NAN;
    figures.increase =
        kind == KIND_COUNTER && figures.readings + !isnan(figures.before) > 1 ? increase : NAN;
    return figures;
}
