/* The tables about series: their overview, changes and points. */
#include "hfbench/changes.h"
#include "hfbench/tables.h"
#include "hfbench/wording.h"

#include <stdlib.h>

enum { TREND_POINTS = 60 };

static const double TREND_GRAIN = 0.002;

/* The charted values of a series' main line. */
typedef struct Line {
    double *values;
    size_t count;
} Line;

typedef struct Movement {
    double share;
    const char *verdict; /* NULL unless the move is known to be more than noise */
} Movement;

/* Where a lone result is drawn. */
typedef struct Bar {
    const char *chart;
    const char *label;
} Bar;

static Line line_of(const Series *series)
{
    Line line = {.values = pr_allocate(series->point_count, sizeof(double))};
    for (size_t i = 0; i < series->point_count; i++) {
        const Point *point = &series->points[i];
        if (point->run->is_charted && series_follows(series, point)) {
            line.values[line.count++] = point->measure->value;
        }
    }
    return line;
}

/* A sparkline fills its height with any difference, so those too small to matter are rounded
 * away. */
static const char *trend_of(Line line)
{
    double points[TREND_POINTS];
    size_t count =
        pr_sparkline_points(line.values, line.count, PR_SPARK_MEDIAN, points, TREND_POINTS);
    double middle = pr_quantile(line.values, line.count, 0.5);
    double grain = fabs(middle) * TREND_GRAIN;
    for (size_t i = 0; grain > 0 && i < count; i++) {
        points[i] = middle + round((points[i] - middle) / grain) * grain;
    }
    return count > 1 ? pr_sparkline_cell(points, count) : NULL;
}

/* What the reported and the open changes add up to; without any, the latest run against those
 * before it. */
static Movement movement_of(const Analysis *analysis, const Series *series, Line line)
{
    const Measure *latest = series->latest->measure;
    size_t first = 0;
    while (first < series->change_count && !series->changes[first].first_after->run->is_reported &&
           !change_is_open(&series->changes[first])) {
        first++;
    }
    double before = NAN;
    double after = latest->value;
    bool is_sure = latest->breach != BREACH_NONE;
    if (first < series->change_count) {
        before = series->changes[first].before;
        after = series->changes[series->change_count - 1].after;
        is_sure = fabs(after - before) >= analysis->options.min_change * fabs(before);
    } else if (is_sure) {
        before = latest->baseline;
    } else if (line.count > 1) {
        double level = series->latest->level;
        before = isnan(level) ? pr_quantile(line.values, line.count - 1, 0.5) : level;
    }
    bool has_verdict = is_sure && !isnan(before) && after != before;
    return (Movement){relative_change(before, after),
                      has_verdict ? verdict_name(verdict_of(latest->better, before, after)) : NULL};
}

/* The loads put on one served model make a chart of their own. */
static Bar bar_of(const Series *series)
{
    const Group *group = series->group;
    if (!series_is_lone(series)) {
        return (Bar){0};
    }
    if (series->latest->run->tool != TOOL_SERVING) {
        return (Bar){series->name, group_phrase(group)};
    }
    const char *model = group_title(&(Group){.model = group->model, .gpu = group->gpu});
    return (Bar){pr_intern_format("%s | %s", model, series->name), group->variant};
}

static void write_overview(const Analysis *analysis, PrTable *table, const Series *series)
{
    const Measure *latest = series->latest->measure;
    Line line = line_of(series);
    Movement movement = movement_of(analysis, series, line);
    Bar bar = bar_of(series);
    int64_t runs = 0;
    for (size_t i = 0; i < series->point_count; i++) {
        runs += series->points[i].run->is_reported;
    }
    const PrValue row[] = {
        pr_text(series->group->model),
        pr_text(series->group->gpu),
        pr_text(series->group->variant),
        pr_text(latest->label),
        pr_text(latest->unit),
        pr_real(latest->value),
        pr_real(movement.share),
        pr_text(movement.verdict),
        pr_text(trend_of(line)),
        pr_int(runs),
        pr_text(bar.chart),
        pr_text(bar.label),
    };
    pr_add_row(table, row);
    free(line.values);
}

static void write_changes(const Analysis *analysis, PrTable *table, const Series *series)
{
    for (size_t i = 0; i < series->change_count; i++) {
        const Change *change = &series->changes[i];
        const Point *point = change->first_after;
        if (!point->run->is_charted) {
            continue;
        }
        const PrValue row[] = {
            pr_int(point->run->time),
            pr_text(series->group->model),
            pr_text(series->group->gpu),
            pr_text(series->group->variant),
            pr_text(point->measure->label),
            pr_text(point->measure->unit),
            pr_real(change->before),
            pr_real(change->after),
            pr_real(relative_change(change->before, change->after)),
            pr_text(verdict_name(change->verdict)),
            pr_text(change->last_before->run->commit),
            pr_text(point->run->commit),
            pr_int(change->is_accepted),
            pr_int(change->is_undone),
            pr_text(change_url(analysis, change)),
            pr_text(change->kind == PR_SHIFT_STEP ? "step" : "creep"),
        };
        pr_add_row(table, row);
    }
}

/* "20 → 23 s": a unit that both figures share is written once. */
static const char *mark_of(const Change *change)
{
    const char *unit = change->first_after->measure->unit;
    PrText before = pr_text_of(pr_figure(change->before, unit));
    const char *after = pr_figure(change->after, unit);
    const char *suffix = strrchr(after, ' ');
    if (suffix != NULL && suffix == strchr(after, ' ') &&
        pr_text_is(pr_text_of(strchr(before.data, ' ')), suffix)) {
        before.size -= strlen(suffix);
    }
    return pr_intern_format("%.*s \u2192 %s", (int)before.size, before.data, after);
}

/* A chart's first row settles its axis, so runs without a time wait until the end. */
static size_t first_with_time(const Series *series)
{
    for (size_t i = 0; i < series->point_count; i++) {
        if (series->points[i].run->time != PR_NULL_INT) {
            return i;
        }
    }
    return 0;
}

static void write_points(const Analysis *analysis, PrTable *table, const Series *series)
{
    (void)analysis;
    size_t marked = 0;
    size_t first = first_with_time(series);
    for (size_t step = 0; series->has_chart && step < series->point_count; step++) {
        size_t i = (first + step) % series->point_count;
        const Point *point = &series->points[i];
        if (!point->run->is_charted) {
            continue;
        }
        while (marked < series->change_count && series->changes[marked].first_after < point &&
               i >= first) {
            marked++;
        }
        bool is_marked =
            marked < series->change_count && series->changes[marked].first_after == point;
        const PrValue row[] = {
            pr_int(point->run->time),
            pr_int((int64_t)i + 1),
            pr_text(series->benchmark),
            pr_text(series->name),
            pr_text(word_lane(point->run)),
            pr_real(point->measure->value),
            pr_text(point->measure->unit),
            pr_real(point->level),
            pr_text(is_marked ? mark_of(&series->changes[marked]) : NULL),
            pr_text(point->run->commit),
            pr_text(short_commit(point->run->commit)),
        };
        pr_add_row(table, row);
    }
}

void tables_write_series(const Analysis *analysis)
{
    static const struct {
        const char *name;
        void (*write)(const Analysis *analysis, PrTable *table, const Series *series);
    } TABLES[] = {
        {"overview", write_overview}, {"changes", write_changes}, {"points", write_points}};
    for (size_t i = 0; i < PR_COUNT(TABLES); i++) {
        if (!pr_table_is_wanted(analysis->source, TABLES[i].name)) {
            continue;
        }
        PrTable *table = pr_table_open(analysis->source, TABLES[i].name, NULL, 0);
        for (size_t j = 0; j < analysis->series.count; j++) {
            if (analysis->series.items[j].is_reported) {
                TABLES[i].write(analysis, table, &analysis->series.items[j]);
            }
        }
    }
}
