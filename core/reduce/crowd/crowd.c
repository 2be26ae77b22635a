#include "reduce/crowd/crowd.h"

#include "reduce/reducer.h"

double crowd_highlight_score(size_t highlight)
{
    return 1e306 / (double)highlight;
}

/* Largest first, and equal ones in their order. */
static int compare_scores(const void *a, const void *b, void *scores)
{
    size_t first = *(const size_t *)a;
    size_t second = *(const size_t *)b;
    const double *score = scores;
    if (score[first] != score[second]) {
        return score[first] > score[second] ? -1 : 1;
    }
    return (first > second) - (first < second);
}

size_t *crowd_rank(const double *scores, size_t count, size_t most, size_t *ranked)
{
    size_t *order = mem_allocate(count, sizeof *order);
    size_t positive = 0;
    for (size_t i = 0; i < count; i++) {
        if (scores[i] > 0) {
            order[positive++] = i;
        }
    }
    qsort_r(order, positive, sizeof *order, compare_scores, (void *)scores);
    *ranked = positive < most ? positive : most;
    return order;
}

void crowd_keep_largest(double *scores, size_t count, size_t most)
{
    size_t positive = 0;
    size_t *order = crowd_rank(scores, count, count, &positive);
    for (size_t i = most; i < positive; i++) {
        scores[order[i]] = 0;
    }
    free(order);
}

double series_mean(const Series *series)
{
    Tally tally = EMPTY_TALLY;
    for (size_t i = 0; i < series->count; i++) {
        tally_add(&tally, series->points[i].y);
    }
    return tally_mean(&tally);
}

void crowd_tame(const Crowd *crowd)
{
    Crowd of_series = *crowd;
    of_series.most = crowd_cut_categories(crowd) ? 0 : crowd->most;
    bool has_many_lines = crowd_mute_lines(&of_series);
    for (size_t i = 0; i < crowd->chart->panel_count; i++) {
        for (Panel *layer = &crowd->chart->panels[i]; layer != NULL; layer = layer->overlay) {
            if (layer->mark->has_lanes) {
                crowd_merge_lanes(&of_series, layer, has_many_lines);
            } else if (layer->mark->is_from_zero) {
                crowd_merge_fills(&of_series, layer);
            }
        }
    }
}
