#include "reduce/crowd/columns.h"

#include "reduce/reducer.h"
#include "stats/stats.h"

/* A series stands out if its score is this many times the upper quartile, which noise seldom is. */
static const double LEAST_EXCESS = 8;

static double step_of(const Series *series)
{
    if (series->width > 0) {
        return series->width;
    }
    double *xs = mem_allocate(series->count, sizeof *xs);
    for (size_t i = 0; i < series->count; i++) {
        xs[i] = series->points[i].x;
    }
    double step = usual_step(xs, series->count, 0.5);
    free(xs);
    return step;
}

Columns columns_of_panel(const Axis *x, const Panel *panel, size_t most)
{
    if (x->kind == AXIS_CATEGORY) {
        return (Columns){0, 1, x->category_count, panel->state_count};
    }
    Tally xs = EMPTY_TALLY;
    double width = 0;
    for (const Series *own = panel->series; own < panel->series + panel->series_count; own++) {
        width = fmax(width, step_of(own));
        for (size_t i = 0; i < own->count; i++) {
            tally_add(&xs, own->points[i].x);
        }
    }
    double range = xs.count > 0 ? xs.max - xs.min : 0;
    width = fmax(width, range / (double)most);
    width = width > 0 ? width : 1;
    return (Columns){xs.count > 0 ? xs.min : 0, width, (size_t)(range / width + 0.5) + 1,
                     panel->state_count};
}

size_t column_at(Columns columns, double x)
{
    return (size_t)fmin((x - columns.start) / columns.width + 0.5, (double)columns.count - 1);
}

static void find_commonest_states(Columns columns, const Series *series, size_t count,
                                  double *values)
{
    size_t *votes = mem_allocate(columns.count * columns.state_count, sizeof *votes);
    for (const Series *own = series; own < series + count; own++) {
        for (const Point *point = own->points; point < own->points + own->count; point++) {
            size_t column = column_at(columns, point->x);
            size_t *own_votes = votes + column * columns.state_count;
            own_votes[(size_t)point->y]++;
            if (isnan(values[column]) ||
                own_votes[(size_t)point->y] > own_votes[(size_t)values[column]]) {
                values[column] = point->y;
            }
        }
    }
    free(votes);
}

/* A series counts once in a column, with the mean of its points there. */
static void tally_series(Columns columns, const Series *series, Tally *tallies)
{
    for (size_t i = 0; i < series->count;) {
        size_t column = column_at(columns, series->points[i].x);
        Tally own = EMPTY_TALLY;
        for (; i < series->count && column_at(columns, series->points[i].x) == column; i++) {
            tally_add(&own, series->points[i].y);
        }
        tally_add(&tallies[column], tally_mean(&own));
    }
}

double *columns_merge(Columns columns, const Series *series, size_t count, Merge merge)
{
    double *values = mem_allocate(columns.count, sizeof *values);
    Tally *tallies = mem_allocate(columns.count, sizeof *tallies);
    for (size_t i = 0; i < columns.count; i++) {
        tallies[i] = EMPTY_TALLY;
    }
    for (size_t i = 0; columns.state_count == 0 && i < count; i++) {
        tally_series(columns, &series[i], tallies);
    }
    for (size_t i = 0; i < columns.count; i++) {
        values[i] =
            merge == MERGE_SUM && tallies[i].count > 0 ? tallies[i].sum : tally_mean(&tallies[i]);
    }
    if (columns.state_count > 0) {
        find_commonest_states(columns, series, count, values);
    }
    free(tallies);
    return values;
}

Series columns_series(Columns columns, const Series *series, size_t count, Merge merge,
                      bool is_continuous, PrArena *arena)
{
    double *values = columns_merge(columns, series, count, merge);
    Series merged = {.folded = series->folded,
                     .width = series->width > 0 ? columns.width : 0,
                     .points = arena_allocate(arena, columns.count, sizeof(Point))};
    for (size_t i = 0; i < columns.count; i++) {
        if (is_continuous || !isnan(values[i])) {
            merged.points[merged.count++] = (Point){columns.start + (double)i * columns.width,
                                                    values[i], (double)NAN, (double)NAN};
        }
    }
    free(values);
    return merged;
}

static double score_series(const Series *series, Columns columns, const double *typical)
{
    Tally score = EMPTY_TALLY;
    for (const Point *point = series->points; point < series->points + series->count; point++) {
        double distance = point->y - typical[column_at(columns, point->x)];
        distance = columns.state_count > 0 ? (double)(distance != 0) : distance * distance;
        tally_add(&score, distance * distance);
    }
    return fmax(tally_mean(&score), 0);
}

double *columns_score(Columns columns, const Panel *panel, bool only_outstanding)
{
    double *typical = columns_merge(columns, panel->series, panel->series_count, MERGE_TYPICAL);
    double *scores = mem_allocate(panel->series_count, sizeof *scores);
    for (size_t i = 0; i < panel->series_count; i++) {
        scores[i] = score_series(&panel->series[i], columns, typical);
    }
    double least =
        only_outstanding ? LEAST_EXCESS * stats_quantile(scores, panel->series_count, 0.75) : 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        scores[i] = scores[i] > least ? scores[i] : 0;
    }
    free(typical);
    return scores;
}
