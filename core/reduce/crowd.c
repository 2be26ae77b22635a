#include "reduce/crowd.h"

#include "base/dict.h"
#include "base/intern.h"
#include "reduce/reducer.h"
#include "stats/stats.h"

enum {
    MOST_LINES = 10,
    NAMED_LINES = 6,
    MOST_LANES = 16,
    NAMED_LANES = 8,
    MOST_MUTED_POINTS = 30000,
    MERGED_CAPACITY = 1024,
};

/* A line nearer than this share of its panel's range to the middle one does not stand out. */
static const double LEAST_DISTANCE = 0.05;

static double mean_of(const Series *series, Tally *range)
{
    Tally tally = EMPTY_TALLY;
    for (size_t i = 0; i < series->count; i++) {
        tally_add(&tally, series->points[i].y);
    }
    tally_merge(range, &tally);
    return tally_mean(&tally);
}

static size_t count_lines(const Panel *panel)
{
    size_t count = 0;
    for (size_t i = 0; panel->mark->is_thin && i < panel->series_count; i++) {
        count += !panel->series[i].guide;
    }
    return count;
}

/* The series' names, and how much each stands out in all panels together. */
typedef struct Standing {
    PrDict *names;
    double *scores;
} Standing;

static double *score_of(Standing *standing, const Series *series)
{
    size_t count = dict_count(standing->names);
    size_t number = dict_add(standing->names, pr_text_of(series->name));
    if (number == count) {
        standing->scores = mem_append(standing->scores, count, sizeof(double));
    }
    return &standing->scores[number];
}

static void score_panel(Standing *standing, const Panel *panel)
{
    Tally range = EMPTY_TALLY;
    double *means = mem_allocate(panel->series_count, sizeof *means);
    for (size_t i = 0; i < panel->series_count; i++) {
        means[i] = panel->series[i].guide ? (double)NAN : mean_of(&panel->series[i], &range);
    }
    double middle = stats_quantile(means, panel->series_count, 0.5);
    for (size_t i = 0; i < panel->series_count; i++) {
        double distance = fabs(means[i] - middle) / (range.max - range.min);
        double *score = score_of(standing, &panel->series[i]);
        *score += distance >= LEAST_DISTANCE ? distance * distance : 0;
    }
    free(means);
}

/* Leaves the `most` largest positive scores as they are, and makes the others zero. */
static void keep_largest(double *scores, size_t count, size_t most)
{
    if (scores == NULL) {
        return;
    }
    bool *is_kept = mem_allocate(count, sizeof *is_kept);
    for (size_t round = 0; round < most && round < count; round++) {
        size_t best = PR_NOT_FOUND;
        for (size_t i = 0; i < count; i++) {
            if (!is_kept[i] && (best == PR_NOT_FOUND || scores[i] > scores[best])) {
                best = i;
            }
        }
        is_kept[best] = true;
    }
    for (size_t i = 0; i < count; i++) {
        scores[i] = is_kept[i] ? scores[i] : 0;
    }
    free(is_kept);
}

static void reduce_series(Reducer *reducer, const Series *series)
{
    for (size_t i = 0; i < series->count; i++) {
        const Point *point = &series->points[i];
        if (!isnan(point->y)) {
            Tally one = {fmin(point->y, point->low), fmax(point->y, point->high), point->y, 1};
            tally_merge(reducer_tallies(reducer, point->x, PR_NOT_FOUND), &one);
        }
    }
}

static Series series_from_bins(const Reducer *reducer, bool is_line, PrArena *arena)
{
    Series series = {.muted = true, .folded = true, .width = reducer->width};
    series.points = arena_allocate(arena, 2 * reducer->count, sizeof(Point));
    double gap = 2.5 * usual_step(reducer->xs, reducer->count, 0.5);
    for (size_t i = 0; i < reducer->count; i++) {
        const Tally *tally = &reducer->tallies[i];
        if (is_line && i > 0 && reducer->xs[i] - reducer->xs[i - 1] > gap) {
            series.points[series.count++] =
                (Point){reducer->xs[i - 1] + reducer->width, (double)NAN, (double)NAN, (double)NAN};
        }
        series.points[series.count++] =
            (Point){reducer->xs[i], tally_mean(tally), tally->min, tally->max};
    }
    return series;
}

/* Replaces the muted series, of which there is at least one, by their mean and range. */
static void merge_muted(Panel *panel, PrArena *arena)
{
    Grid grid = {.capacity = MERGED_CAPACITY};
    for (size_t i = 0; i < panel->series_count; i++) {
        const Series *series = &panel->series[i];
        if (series->muted && series->count > 0 && series->width > grid.step) {
            grid.step = series->width;
            grid.origin = series->points[0].x - series->width / 2;
        }
    }
    Reducer reducer = {&grid, 1, .merges = true};
    size_t kept = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        if (!panel->series[i].muted) {
            panel->series[kept++] = panel->series[i];
        } else if (!panel->series[i].guide) {
            reduce_series(&reducer, &panel->series[i]);
        }
    }
    reducer_finish(&reducer, grid.step);
    Series merged = series_from_bins(&reducer, panel->mark->is_continuous, arena);
    merged.folded = reducer.width > 0;
    merged.name = intern_format(kept > 0 ? "%zu others" : "all %zu", panel->series_count - kept);
    panel->series[kept] = merged;
    panel->series_count = kept + 1;
    reducer_release(&reducer);
}

static void mute_lines(Standing *standing, Panel *panel, PrArena *arena)
{
    size_t muted_points = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        Series *series = &panel->series[i];
        series->muted = *score_of(standing, series) == 0;
        muted_points += series->muted ? series->count : 0;
    }
    if (panel->mark->is_continuous && muted_points > MOST_MUTED_POINTS) {
        merge_muted(panel, arena);
    }
}

static void merge_quiet_lanes(Panel *panel, PrArena *arena)
{
    Tally range = EMPTY_TALLY;
    double *shares = mem_allocate(panel->series_count, sizeof *shares);
    for (size_t i = 0; i < panel->series_count; i++) {
        shares[i] = fmax(mean_of(&panel->series[i], &range), 0);
    }
    keep_largest(shares, panel->series_count, NAMED_LANES);
    for (size_t i = 0; i < panel->series_count; i++) {
        panel->series[i].muted = shares[i] == 0;
    }
    free(shares);
    merge_muted(panel, arena);
}

void crowd_tame(Chart *chart, PrArena *arena)
{
    Standing standing = {.names = dict_create()};
    bool is_crowded = false;
    for (size_t i = 0; i < chart->panel_count; i++) {
        is_crowded = is_crowded || count_lines(&chart->panels[i]) > MOST_LINES;
    }
    for (size_t i = 0; is_crowded && i < chart->panel_count; i++) {
        if (chart->panels[i].mark->is_thin) {
            score_panel(&standing, &chart->panels[i]);
        }
    }
    keep_largest(standing.scores, dict_count(standing.names), NAMED_LINES);
    for (size_t i = 0; is_crowded && i < chart->panel_count; i++) {
        Panel *panel = &chart->panels[i];
        if (panel->mark->is_thin) {
            mute_lines(&standing, panel, arena);
        } else if (panel->series_count > MOST_LANES) {
            merge_quiet_lanes(panel, arena);
        }
    }
    dict_destroy(standing.names);
    free(standing.scores);
}
