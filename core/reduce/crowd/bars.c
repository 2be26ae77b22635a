/* Bars, boxes and areas with more categories or series than can be told apart. */
#include "base/intern.h"
#include "reduce/crowd/columns.h"
#include "reduce/crowd/crowd.h"
#include "table/unit.h"

#include <float.h>

enum {
    MOST_CATEGORIES = 120,
    KEPT_CATEGORIES = 25,
    MOST_UPRIGHT = 12, /* more lie down, so that each can be named */
    MOST_HIGHLIGHTED = 40,
    MOST_STACKED = 20,
    MOST_ABREAST = 120,
    MOST_COLUMNS = 8192
};

/* By the first panel, which is what the chart is about. Every score is positive. */
static double *score_categories(const Chart *chart, size_t *highlighted)
{
    const Panel *panel = &chart->panels[0];
    double *scores = mem_allocate(chart->x.category_count, sizeof *scores);
    for (const Series *own = panel->series; own < panel->series + panel->series_count; own++) {
        for (size_t i = 0; i < own->count + own->box_count; i++) {
            bool is_point = i < own->count;
            double *score =
                &scores[(size_t)(is_point ? own->points[i].x : own->boxes[i - own->count].x)];
            double size =
                fmax(fabs(is_point ? own->points[i].y : own->boxes[i - own->count].median), 0);
            *score = panel->stacked ? *score + size : fmax(*score, size);
        }
    }
    for (size_t i = 0; i < chart->x.category_count; i++) {
        scores[i] += DBL_MIN;
        *highlighted += chart->x.highlights != NULL && chart->x.highlights[i] > 0;
    }
    return scores;
}

/* Moves each point and box to the place that `places` gives its category, or drops it for NaN. */
static void move_series(Series *series, const double *places, size_t kept, PrArena *arena)
{
    Series moved = *series;
    moved.points = arena_allocate(arena, series->count > 0 ? kept : 0, sizeof(Point));
    moved.hover = series->hover != NULL ? arena_allocate(arena, kept, sizeof(char *)) : NULL;
    moved.count = moved.box_count = 0;
    size_t *origins = mem_allocate(kept, sizeof *origins); /* counted from 1 */
    for (size_t i = 0; i < series->count; i++) {
        double place = places[(size_t)series->points[i].x];
        if (!isnan(place)) {
            origins[(size_t)place] = i + 1;
        }
    }
    for (size_t place = 0; place < kept; place++) {
        if (origins[place] > 0) {
            if (moved.hover != NULL) {
                moved.hover[moved.count] = series->hover[origins[place] - 1];
            }
            moved.points[moved.count] = series->points[origins[place] - 1];
            moved.points[moved.count++].x = (double)place;
        }
    }
    for (size_t i = 0; i < series->box_count; i++) {
        Box box = series->boxes[i];
        box.x = places[(size_t)box.x];
        moved.boxes[moved.box_count] = box;
        moved.box_count += !isnan(box.x);
    }
    free(origins);
    *series = moved;
}

static void move_panel(Panel *panel, const double *places, size_t kept, PrArena *arena)
{
    size_t count = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        move_series(&panel->series[i], places, kept, arena);
        panel->series[count] = panel->series[i];
        count += panel->series[count].count + panel->series[count].box_count > 0;
    }
    panel->series_count = count;
    count = 0;
    for (size_t i = 0; i < panel->annotation_count; i++) {
        Rule rule = {places[(size_t)panel->annotations[i].at], panel->annotations[i].label};
        panel->annotations[count] = rule;
        count += !isnan(rule.at);
    }
    panel->annotation_count = count;
}

/* Keeps the categories listed in `order`, in that order. */
static void keep_categories(const Crowd *crowd, const size_t *order, size_t kept)
{
    Chart *chart = crowd->chart;
    Axis all = chart->x;
    double *places = mem_allocate(all.category_count, sizeof *places);
    for (size_t i = 0; i < all.category_count; i++) {
        places[i] = (double)NAN;
    }
    chart->x.category_count = kept;
    chart->x.categories = arena_allocate(crowd->arena, kept, sizeof(char *));
    chart->x.highlights = arena_allocate(crowd->arena, kept, sizeof(size_t));
    for (size_t i = 0; i < kept; i++) {
        places[order[i]] = (double)i;
        chart->x.categories[i] = all.categories[order[i]];
        chart->x.highlights[i] = all.highlights != NULL ? all.highlights[order[i]] : 0;
    }
    for (size_t i = 0; i < chart->panel_count; i++) {
        for (Panel *layer = &chart->panels[i]; layer != NULL; layer = layer->overlay) {
            move_panel(layer, places, kept, crowd->arena);
            layer->horizontal |= kept > MOST_UPRIGHT && chart->panels[i].overlay == NULL;
        }
    }
    free(places);
}

bool crowd_cut_categories(const Crowd *crowd)
{
    Chart *chart = crowd->chart;
    size_t all = chart->x.category_count;
    if (chart->x.kind != AXIS_CATEGORY || !chart->panels[0].mark->can_lie_down) {
        return false;
    }
    if (crowd->most > 0 ? all <= crowd->most : all <= MOST_CATEGORIES || !crowd->are_named) {
        return true;
    }
    size_t most = crowd->most > 0 ? crowd->most : KEPT_CATEGORIES;
    size_t highlighted = 0;
    size_t kept = 0;
    double *scores = score_categories(chart, &highlighted);
    size_t *order = crowd_rank(scores, all, all, &kept);
    kept = most;
    for (size_t i = most; highlighted > 0 && i < all && kept < most + MOST_HIGHLIGHTED; i++) {
        order[kept] = order[i];
        kept += chart->x.highlights[order[i]] > 0;
    }
    keep_categories(crowd, order, kept);
    chart_add_note(chart, "The %zu largest of %s%s.", most, unit_figure((double)all, NULL),
                   kept > most ? intern_format(", and %zu more that findings name", kept - most)
                               : "");
    free(order);
    free(scores);
    return true;
}

static double *score_fills(const Panel *panel)
{
    double *scores = mem_allocate(panel->series_count, sizeof *scores);
    for (size_t i = 0; i < panel->series_count; i++) {
        const Series *series = &panel->series[i];
        double size = fmax(fabs(series_mean(series)) * (double)series->count, DBL_MIN);
        scores[i] = series->highlight > 0 ? crowd_highlight_score(series->highlight) : size;
    }
    return scores;
}

void crowd_merge_fills(const Crowd *crowd, Panel *panel)
{
    size_t all = panel->series_count;
    size_t usual = panel->stacked || panel->mark->is_continuous ? MOST_STACKED : MOST_ABREAST;
    bool has_own_places = !panel->stacked && all <= crowd->chart->x.category_count;
    if (all <= (crowd->most > 0 ? crowd->most : usual) || has_own_places) {
        return;
    }
    Columns columns = columns_of_panel(&crowd->chart->x, panel, MOST_COLUMNS);
    double *scores = score_fills(panel);
    crowd_keep_largest(scores, all, crowd->most > 0 ? crowd->most : PALETTE_SIZE - 1);
    Series *others = mem_allocate(all, sizeof *others);
    size_t kept = 0;
    size_t rest = 0;
    for (size_t i = 0; i < all; i++) {
        if (scores[i] > 0 || panel->series[i].dots) {
            panel->series[kept++] = panel->series[i];
        } else {
            others[rest++] = panel->series[i];
        }
    }
    if (rest > 0 && panel->stacked) {
        Series sum = columns_series(columns, others, rest, MERGE_SUM, panel->mark->is_continuous,
                                    crowd->arena);
        sum.name =
            rest > 1 ? intern_format("%s others", unit_figure((double)rest, NULL)) : others->name;
        sum.muted = true;
        panel->series[kept++] = sum;
    } else if (rest > 0) {
        chart_add_note(crowd->chart, "Not shown: the %s smallest series.",
                       unit_figure((double)rest, NULL));
    }
    panel->series_count = kept;
    free(others);
    free(scores);
}
