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
            pr_append(&text, pr_text_of("\""));
        }
    }
    const char *lasting = pr_intern(pr_text_of(text.size > 0 ? text.data : ""));
    free(text.data);
    return lasting;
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
    if (names_is_no_reading(series->origin, point.value)) {
        point.value = NAN;
    }
    series->points = pr_array_append(series->points, series->point_count, sizeof point);
    series->points[series->point_count++] = point;
}

static int compare_points(const void *a, const void *b)
{
    const Point *first = a;
    const Point *second = b;
    if (first->time != second->time) {
        return first->time < second->time ? -1 : 1;
    }
    return (first->value > second->value) - (first->value < second->value);
}

static bool needs_sorting(const Series *series)
{
    bool steps_back = false;
    for (size_t i = 0; i < series->point_count; i++) {
        if (series->points[i].time == PR_NULL_INT) {
            return false;
        }
        steps_back = steps_back || (i > 0 && series->points[i].time < series->points[i - 1].time);
    }
    return steps_back;
}

void collection_sort(Collection *collection)
{
    for (size_t i = 0; i < collection->count; i++) {
        Series *series = &collection->series[i];
        if (needs_sorting(series)) {
            qsort(series->points, series->point_count, sizeof(Point), compare_points);
        }
    }
}

void collection_release(Collection *collection)
{
    for (size_t i = 0; i < collection->count; i++) {
        free(collection->series[i].labels);
        free(collection->series[i].points);
    }
    free(collection->series);
    pr_dict_destroy(collection->keys);
}

Figures series_figures(const Series *series, const PrPeriod *period)
{
    Figures figures = {.min = NAN, .max = NAN, .last = NAN};
    double sum = 0;
    double increase = 0;
    for (size_t i = 0; i < series->point_count; i++) {
        double value = series->points[i].value;
        if (!point_is_within(series->points[i], period)) {
            continue;
        }
        if (isnan(value)) {
            figures.missing++;
            continue;
        }
        increase += figures.readings++ > 0 ? counter_step(figures.last, value) : 0;
        sum += value;
        figures.min = fmin(figures.min, value);
        figures.max = fmax(figures.max, value);
        figures.last = value;
    }
    Kind kind = series->meaning.kind;
    figures.mean = kind == KIND_GAUGE ? sum / (double)figures.readings : NAN;
    figures.increase = kind == KIND_COUNTER && figures.readings > 1 ? increase : NAN;
    return figures;
}
