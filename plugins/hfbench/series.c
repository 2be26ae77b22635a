#include "hfbench/series.h"

#include <stdlib.h>

/* How many runs apart an acceptance and the change found for it may be. */
enum { ACCEPTANCE_REACH = 1 };

double relative_change(double before, double after)
{
    return before != 0 ? (after - before) / fabs(before) : NAN;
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

static void add_point(SeriesList *list, PrDict *dict, const Group *group, Point point)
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

static SeriesList collect(const History *history, const Groups *groups)
{
    SeriesList list = {0};
    PrDict *dict = pr_dict_create();
    for (size_t i = 0; i < history->run_count; i++) {
        const Run *run = &history->runs[i];
        const Measure *measures = run_measures(history, run);
        for (size_t j = 0; j < run->measure_count; j++) {
            if (measures[j].use != USE_LISTED && !measures[j].is_minor) {
                add_point(&list, dict, &groups->items[groups->of_run[i]],
                          (Point){run, &measures[j], NAN});
            }
        }
    }
    pr_dict_destroy(dict);
    return list;
}

/* Drops what came after the period, which a report written at its end could not have known. */
static void find_latest(Series *series)
{
    while (series->point_count > 0 && !series->points[series->point_count - 1].run->is_reported) {
        series->point_count--;
    }
    for (size_t i = series->point_count; i-- > 0;) {
        const Point *point = &series->points[i];
        if (point->run->is_reported && series_follows(series, point)) {
            series->latest = point;
            return;
        }
    }
    series->latest = series->point_count > 0 ? &series->points[series->point_count - 1] : NULL;
}

static bool is_noteworthy(const Options *options, double before, double after)
{
    return after != before && fabs(after - before) >= options->min_change * fabs(before);
}

static Change describe_step(const Options *options, Point *const *line, size_t count,
                            const PrChange *step, double last_level)
{
    Change change = {
        .last_before = line[step->index - 1],
        .first_after = line[step->index],
        .before = step->before,
        .after = step->after,
        .verdict = verdict_of(line[step->index]->measure->better, step->before, step->after),
        .is_undone = !is_noteworthy(options, step->before, last_level) ||
                     (last_level > step->before) != (step->after > step->before),
    };
    for (size_t i = step->index - ACCEPTANCE_REACH;
         i < count && i <= step->index + ACCEPTANCE_REACH; i++) {
        change.is_accepted |= line[i]->run->is_accepted;
    }
    return change;
}

static void set_levels(Point *const *line, size_t count, const PrChange *steps, size_t step_count)
{
    size_t passed = 0;
    for (size_t i = 0; i < count; i++) {
        passed += passed < step_count && steps[passed].index == i;
        line[i]->level = passed > 0 ? steps[passed - 1].after : steps[0].before;
    }
}

/* Runs from before the report's days take part, since they show the noise and the old level. */
static void find_changes(const Options *options, Series *series)
{
    Point **line = pr_allocate(series->point_count, sizeof(Point *));
    double *values = pr_allocate(series->point_count, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < series->point_count; i++) {
        if (series_follows(series, &series->points[i])) {
            line[count] = &series->points[i];
            values[count++] = series->points[i].measure->value;
        }
    }
    size_t step_count = 0;
    PrChange *steps = pr_changes(values, count, &step_count);
    series->changes = pr_allocate(step_count, sizeof *series->changes);
    for (size_t i = 0; i < step_count; i++) {
        if (line[steps[i].index]->run->is_charted &&
            is_noteworthy(options, steps[i].before, steps[i].after)) {
            series->changes[series->change_count++] =
                describe_step(options, line, count, &steps[i], steps[step_count - 1].after);
        }
    }
    if (series->change_count > 0) {
        set_levels(line, count, steps, step_count);
    }
    free(steps);
    free(values);
    free(line);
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
    find_changes(search->options, &search->series[item]);
    return true;
}

static int compare_series(const void *left, const void *right)
{
    const Series *a = left;
    const Series *b = right;
    const Measure *first = a->points[0].measure;
    const Measure *second = b->points[0].measure;
    int order = group_compare(a->group, b->group);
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
        series->benchmark = group_title(series->group);
        series->name = measure->label;
        const char *key[] = {series->benchmark, series->name};
        size_t known = pr_dict_count(taken);
        if (number_texts(taken, key, PR_COUNT(key)) < known) {
            PrBuffer name = {0};
            pr_append_format(&name, "%s (%s)", measure->label,
                             measure->unit != NULL ? measure->unit : "no unit");
            series->name = keep_buffer(&name);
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
            bool has_changed =
                series->change_count > 0 || series->latest->measure->breach != BREACH_NONE;
            if (!series_is_lone(series) && has_changed == changed_only) {
                series->has_chart = chosen++ < options->max_charts;
                list->charts_left_out += !series->has_chart;
            }
        }
    }
}

SeriesList series_find(const Options *options, const History *history, const Groups *groups)
{
    SeriesList list = collect(history, groups);
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++) {
        find_latest(&list.items[i]);
        if (list.items[i].latest != NULL) {
            list.items[kept++] = list.items[i];
        } else {
            free(list.items[i].points);
        }
    }
    list.count = kept;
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
        free(list->items[i].changes);
    }
    free(list->items);
}
