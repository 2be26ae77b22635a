/* Lines and scatters with more series than colours. */
#include "reduce/crowd/crowd.h"

#include "base/dict.h"
#include "base/intern.h"
#include "reduce/crowd/columns.h"
#include "reduce/reducer.h"
#include "stats/stats.h"
#include "table/unit.h"

enum {
    MOST_LINES = 10,
    NAMED_LINES = 6,
    MOST_MUTED_LINES = 48,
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
    for (size_t i = 0; i < panel->series_count; i++) {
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

/* A line stands out by its level, or by leaving the others for a while. */
static void score_panel(Standing *standing, const Axis *x, const Panel *panel)
{
    bool are_lines = panel->mark->is_continuous && count_lines(panel) == panel->series_count;
    double *spikes =
        are_lines ? columns_score(columns_of_panel(x, panel, MERGED_CAPACITY), panel, true) : NULL;
    Tally range = EMPTY_TALLY;
    double *means = mem_allocate(panel->series_count, sizeof *means);
    for (size_t i = 0; i < panel->series_count; i++) {
        means[i] = panel->series[i].guide ? (double)NAN : mean_of(&panel->series[i], &range);
    }
    double middle = stats_quantile(means, panel->series_count, 0.5);
    for (size_t i = 0; i < panel->series_count; i++) {
        double apart = fmax(fabs(means[i] - middle), are_lines ? pow(spikes[i], 0.25) : 0);
        double distance = apart / (range.max - range.min);
        double *score = score_of(standing, &panel->series[i]);
        *score += distance >= LEAST_DISTANCE ? distance * distance : 0;
    }
    free(means);
    free(spikes);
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

void crowd_merge_muted(Panel *panel, PrArena *arena)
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
    size_t merged_count = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        if (!panel->series[i].muted) {
            panel->series[kept++] = panel->series[i];
        } else if (!panel->series[i].guide) {
            reduce_series(&reducer, &panel->series[i]);
            merged_count++;
        }
    }
    reducer_finish(&reducer, grid.step);
    Series merged = series_from_bins(&reducer, panel->mark->is_continuous, arena);
    merged.folded = reducer.width > 0;
    merged.name =
        intern_format(kept > 0 ? "%s others" : "all %s", unit_figure((double)merged_count, NULL));
    panel->series[kept] = merged;
    panel->series_count = kept + 1;
    reducer_release(&reducer);
}

static void mute_lines(Standing *standing, Panel *panel, PrArena *arena)
{
    size_t lines = 0;
    size_t points = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        Series *series = &panel->series[i];
        series->muted = *score_of(standing, series) == 0;
        series->highlight = series->muted ? 0 : series->highlight;
        lines += series->muted && !series->guide;
        points += series->muted ? series->count : 0;
    }
    if (panel->mark->is_continuous && (points > MOST_MUTED_POINTS || lines > MOST_MUTED_LINES)) {
        crowd_merge_muted(panel, arena);
    }
}

static void score_highlights(Standing *standing, const Panel *panel)
{
    for (const Series *own = panel->series; own < panel->series + panel->series_count; own++) {
        if (own->highlight > 0) {
            double *score = score_of(standing, own);
            *score = fmax(*score, crowd_highlight_score(own->highlight));
        }
    }
}

/* The layers with thin marks. The caller frees the array. */
static Panel **list_layers(const Chart *chart, size_t *count)
{
    Panel **layers = NULL;
    for (size_t i = 0; i < chart->panel_count; i++) {
        for (Panel *layer = &chart->panels[i]; layer != NULL; layer = layer->overlay) {
            if (layer->mark->is_thin) {
                layers = mem_append(layers, *count, sizeof(Panel *));
                layers[(*count)++] = layer;
            }
        }
    }
    return layers;
}

/* Where findings name some series, no other is named, lest it be taken for one of them. */
static void choose_named(Standing *standing, const Crowd *crowd, Panel *const *layers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        score_highlights(standing, layers[i]);
    }
    size_t highlighted = dict_count(standing->names);
    size_t most = crowd->most > 0 ? crowd->most : NAMED_LINES;
    if (highlighted > 0) {
        most = most > MOST_LINES ? most : MOST_LINES;
        chart_add_note(crowd->chart, "In colour: %s that findings name.",
                       highlighted > most ? "the first of those" : "those");
    }
    for (size_t i = 0; highlighted == 0 && i < count; i++) {
        score_panel(standing, &crowd->chart->x, layers[i]);
    }
    crowd_keep_largest(standing->scores, dict_count(standing->names), most);
}

bool crowd_mute_lines(const Crowd *crowd)
{
    size_t count = 0;
    Panel **layers = list_layers(crowd->chart, &count);
    bool is_crowded = false;
    for (size_t i = 0; i < count; i++) {
        is_crowded |= count_lines(layers[i]) > (crowd->most > 0 ? crowd->most : MOST_LINES);
    }
    if (is_crowded) {
        Standing standing = {.names = dict_create()};
        choose_named(&standing, crowd, layers, count);
        for (size_t i = 0; i < count; i++) {
            mute_lines(&standing, layers[i], crowd->arena);
        }
        dict_destroy(standing.names);
        free(standing.scores);
    }
    free(layers);
    return is_crowded;
}
