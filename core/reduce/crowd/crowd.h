/* Keeping a chart of very many series or categories readable. Whatever is highlighted stays in
 * view before all else, and the chart's note says what became of the rest. */
#ifndef REDUCE_CROWD_CROWD_H
#define REDUCE_CROWD_CROWD_H

#include "base/memory.h"
#include "document/chart.h"

typedef struct Crowd {
    Chart *chart;
    PrArena *arena;
    size_t most;    /* to be shown one by one, as the config asks; else 0 */
    bool are_named; /* the categories are names, and not numbers that follow one another */
} Crowd;

void crowd_tame(const Crowd *crowd);

/* The steps of crowd_tame. */

/* Of too many bars or boxes, keeps the largest. Returns whether `most` is about them. */
bool crowd_cut_categories(const Crowd *crowd);
/* Of too many lines, names those furthest from the rest and mutes the others, which become one
 * range if they would still be a tangle. Returns whether there were too many. */
bool crowd_mute_lines(const Crowd *crowd);
/* Of too many lanes, keeps those that stand out, and merges the others into bands. */
void crowd_merge_lanes(const Crowd *crowd, Panel *panel, bool is_beside_crowd);
/* Of too many stacked series, keeps the largest and adds up the others. */
void crowd_merge_fills(const Crowd *crowd, Panel *panel);

/* What they share. */

/* The score of something highlighted: above any other, and the higher for an earlier finding. */
double crowd_highlight_score(size_t highlight);
/* The indexes of the `most` largest positive scores, largest first. The caller frees the array. */
size_t *crowd_rank(const double *scores, size_t count, size_t most, size_t *ranked);
/* Makes all but the `most` largest positive scores zero. */
void crowd_keep_largest(double *scores, size_t count, size_t most);
/* Replaces the muted series, of which there is at least one, by their mean and range. */
void crowd_merge_muted(Panel *panel, PrArena *arena);
/* NaN without points. */
double series_mean(const Series *series);

#endif
