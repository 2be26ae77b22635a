/* Heat maps and timelines with more lanes than can be named. */
#include "base/intern.h"
#include "reduce/crowd/columns.h"
#include "reduce/crowd/crowd.h"
#include "reduce/reducer.h"

enum {
    MOST_LANES = 64,
    MOST_LANES_BESIDE_LINES = 16,
    NAMED_FLAGS = 8,
    NAMED_LANES = 12,
    MOST_HIGHLIGHTED = 32,
    MOST_BANDS = 16,
    MOST_COLUMNS = 1024
};

/* Raises the scores of the highlighted lanes, and returns how many lanes to keep. */
static size_t favour_highlights(const Crowd *crowd, const Panel *panel, double *scores,
                                size_t usual)
{
    size_t count = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        if (panel->series[i].highlight > 0) {
            scores[i] = crowd_highlight_score(panel->series[i].highlight);
            count++;
        }
    }
    size_t most = crowd->most > 0 ? crowd->most : usual;
    count = count < MOST_HIGHLIGHTED ? count : MOST_HIGHLIGHTED;
    return count > most ? count : most;
}

static void merge_quiet_flags(const Crowd *crowd, Panel *panel)
{
    double *shares = mem_allocate(panel->series_count, sizeof *shares);
    for (size_t i = 0; i < panel->series_count; i++) {
        shares[i] = fmax(series_mean(&panel->series[i]), 0);
    }
    size_t most = favour_highlights(crowd, panel, shares, NAMED_FLAGS);
    crowd_keep_largest(shares, panel->series_count, most);
    bool has_muted = false;
    for (size_t i = 0; i < panel->series_count; i++) {
        panel->series[i].muted = shares[i] == 0;
        has_muted = has_muted || shares[i] == 0;
    }
    free(shares);
    if (has_muted) {
        crowd_merge_muted(panel, crowd->arena);
    }
}

/* "node034–065" if they differ only in a number at the end. */
static const char *range_name(const char *first, const char *last)
{
    size_t stem = strlen(last);
    while (stem > 0 && pr_is_digit(last[stem - 1])) {
        stem--;
    }
    bool is_numbered = last[stem] != '\0' && strncmp(first, last, stem) == 0 &&
                       first[stem + strspn(first + stem, "0123456789")] == '\0';
    return intern_format("%s%s%s", first, is_numbered ? "–" : " … ",
                         last + (is_numbered ? stem : 0));
}

static Series make_band(Columns columns, const Series *series, size_t count, PrArena *arena)
{
    if (count == 1) {
        return *series;
    }
    Series band = columns_series(columns, series, count, MERGE_TYPICAL, false, arena);
    band.name = range_name(series[0].name, series[count - 1].name);
    return band;
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(((const Series *)a)->name, ((const Series *)b)->name);
}

/* The most unusual come first, even if many are nearly as odd, as a band would hide them all. The
 * others are banded in the order of their names. */
static void merge_into_bands(const Crowd *crowd, Panel *panel)
{
    Columns columns = columns_of_panel(&crowd->chart->x, panel, MOST_COLUMNS);
    double *scores = columns_score(columns, panel, false);
    size_t all = panel->series_count;
    size_t kept = 0;
    size_t *order =
        crowd_rank(scores, all, favour_highlights(crowd, panel, scores, NAMED_LANES), &kept);
    Series *lanes = arena_allocate(crowd->arena, kept + MOST_BANDS, sizeof *lanes);
    for (size_t i = 0; i < kept; i++) {
        lanes[i] = panel->series[order[i]];
        panel->series[order[i]].name = NULL;
    }
    size_t rest = 0;
    for (size_t i = 0; i < all; i++) {
        if (panel->series[i].name != NULL) {
            panel->series[rest++] = panel->series[i];
        }
    }
    qsort(panel->series, rest, sizeof(Series), compare_names);
    size_t each = (rest + MOST_BANDS - 1) / MOST_BANDS;
    size_t count = kept;
    for (size_t first = 0; first < rest; first += each) {
        lanes[count++] = make_band(columns, panel->series + first,
                                   each < rest - first ? each : rest - first, crowd->arena);
    }
    panel->series = lanes;
    panel->series_count = count;
    free(order);
    free(scores);
}

void crowd_merge_lanes(const Crowd *crowd, Panel *panel, bool is_beside_crowd)
{
    size_t count = panel->series_count;
    size_t most = is_beside_crowd ? MOST_LANES_BESIDE_LINES : MOST_LANES;
    if (count <= (crowd->most > 0 ? crowd->most : most)) {
        return;
    }
    if (!panel->mark->is_colored_by_value && panel->state_count == 0) {
        merge_quiet_flags(crowd, panel);
        return;
    }
    merge_into_bands(crowd, panel);
    if (panel->series_count < count) {
        chart_add_note(crowd->chart,
                       "The most unusual rows come first. A range of names shows their %s.",
                       panel->state_count > 0 ? "commonest state" : "mean");
    }
}
