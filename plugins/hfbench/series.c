#include "hfbench/series.h"

#include "hfbench/changes.h"
#include "hfbench/slow_hosts.h"

#include <stdlib.h>

double relative_change(double before, double after)
{
    return before != 0 ? (after - before) / fabs(before) : NAN;
}

double worse_by(PrBetter better, double before, double after)
{
    if (better == PR_BETTER_NEITHER) {
        return fabs(after - before);
    }
    return better == PR_BETTER_LOWER ? after - before : before - after;
}

Verdict verdict_of(PrBetter better, double before, double after)
{
    if (better == PR_BETTER_NEITHER) {
        return after > before ? VERDICT_HIGHER : VERDICT_LOWER;
    }
    return (after > before) == (better == PR_BETTER_HIGHER) ? VERDICT_BETTER : VERDICT_WORSE;
}

const char *verdict_name(Verdict verdict)
{
    static const char *const NAMES[] = {[VERDICT_WORSE] = "worse",
                                        [VERDICT_BETTER] = "better",
                                        [VERDICT_HIGHER] = "higher",
                                        [VERDICT_LOWER] = "lower"};
    return NAMES[verdict];
}

bool series_follows(const Series *series, const Point *point)
{
    bool has_times = series->points[series->point_count - 1].run->time != PR_NULL_INT;
    return run_is_on_main(point->run) && (point->run->time != PR_NULL_INT || !has_times);
}

static void add_point(SeriesList *list, PrDict *dict, Group *group, Point point)
{
    const void *key[] = {group, point.measure->metric, point.measure->unit};
    size_t number = pr_dict_add(dict, (PrText){(const char *)key, sizeof key});
    list->count = pr_dict_count(dict);
    list->items = pr_array_reserve(list->items, &list->capacity, list->count, sizeof(Series));
    Series *series = &list->items[number];
    series->group = group;
    series->points = pr_array_append(series->points, series->point_count, sizeof point);
    series->points[series->point_count++] = point;
}

/* Leaves out what came after the period, which a report written at its end could not have known. */
static SeriesList collect(const History *history, const Groups *groups)
{
    SeriesList list = {0};
    PrDict *dict = pr_dict_create();
    for (size_t i = 0; i < history->run_count; i++) {
        const Run *run = &history->runs[i];
        Measure *measures = run_measures(history, run);
        for (size_t j = 0; run->is_past && j < run->measure_count; j++) {
            if (measures[j].use != USE_LISTED && !measures[j].is_minor) {
                add_point(&list, dict, &groups->items[groups->of_run[i]],
                          (Point){run, &measures[j], .level = NAN});
            }
        }
    }
    pr_dict_destroy(dict);
    return list;
}

static void find_latest(Series *series)
{
    const Point *newest = &series->points[series->point_count - 1];
    const Point *on_line = series->length > 0 ? series->line[series->length - 1] : newest;
    series->latest = on_line->run->is_reported ? on_line : newest;
    series->is_reported = series->latest->run->is_reported;
    series->better = series->latest->measure->better;
}

static void find_line(Series *series)
{
    series->line = pr_allocate(series->point_count, sizeof(Point *));
    for (size_t i = 0; i < series->point_count; i++) {
        Point *point = &series->points[i];
        if (series_follows(series, point)) {
            series->line[series->length++] = point;
            series->is_accepted |= point->run->is_accepted;
            point->measure->is_on_line = true;
        }
    }
}

typedef struct Search {
    const Options *options;
    Series *series;
} Search;

static bool search_series(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    (void)error;
    const Search *search = context;
    Series *series = &search->series[item];
    find_line(series);
    find_latest(series);
    slow_hosts_find(search->options, series);
    changes_find(search->options, series);
    return true;
}

static int compare_series(const void *left, const void *right)
{
    const Series *a = left;
    const Series *b = right;
    const Measure *first = a->points[0].measure;
    const Measure *second = b->points[0].measure;
    int order = group_compare(a->group, b->group);
    order = order != 0 ? order : (a->group > b->group) - (a->group < b->group);
    order = order != 0 ? order : first->position - second->position;
    return order != 0 ? order : (first > second) - (first < second);
}

/* A metric whose unit changed is two series, and the later one shows its unit. */
static void give_names(SeriesList *list)
{
    PrDict *taken = pr_dict_create();
    for (size_t i = 0; i < list->count; i++) {
        Series *series = &list->items[i];
        const Measure *measure = series->latest->measure;
        series->group->first_series = i - series->group->series_count++;
        series->benchmark = group_title(series->group);
        series->name = measure->label;
        const char *key[] = {series->benchmark, series->name};
        size_t known = pr_dict_count(taken);
        if (number_texts(taken, key, PR_COUNT(key)) < known) {
            series->name = pr_intern_format("%s (%s)", measure->label,
                                            measure->unit != NULL ? measure->unit : "no unit");
        }
    }
    pr_dict_destroy(taken);
}

bool series_is_lone(const Series *series)
{
    return series->point_count == 1 && series->latest->run->tool != TOOL_RECORD;
}

static void choose_charts(const Options *options, SeriesList *list)
{
    size_t chosen = 0;
    for (int changed_only = 1; changed_only >= 0; changed_only--) {
        for (size_t i = 0; i < list->count; i++) {
            Series *series = &list->items[i];
            bool has_changed = series->change_count + series->slow_host_count > 0 ||
                               series->latest->measure->breach != BREACH_NONE;
            if (series->is_reported && !series_is_lone(series) && has_changed == changed_only) {
                series->has_chart = chosen++ < options->max_charts;
                list->charts_left_out += !series->has_chart;
            }
        }
    }
}

SeriesList series_find(const Options *options, const History *history, Groups *groups)
{
    SeriesList list = collect(history, groups);
    if (list.count > 0) {
        qsort(list.items, list.count, sizeof *list.items, compare_series);
    }
    PrError unused;
    pr_workers_run(list.count, search_series, NULL, &(Search){options, list.items}, &unused);
    give_names(&list);
    choose_charts(options, &list);
    return list;
}

void series_release(SeriesList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].points);
        free(list->items[i].line);
        free(list->items[i].changes);
        free(list->items[i].slow_hosts);
    }
    free(list->items);
}
