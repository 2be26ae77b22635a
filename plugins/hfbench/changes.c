#include "hfbench/changes.h"

#include <stdlib.h>

enum {
    /* How many runs early an acceptance may be, since a small step is not placed exactly. */
    ACCEPTANCE_REACH = 1,
    /* After a step of this many times the noise, a single run shows which level it is at. */
    CLEAR_STEP = 6
};

/* A metric of unknown direction needs attention once it has moved by this share. */
static const double LARGE_MOVE = 0.25;
/* Numbers that count the runs grow for ever, and measure nothing. */
static const char COUNTER_NAMES[] = "attempt build epoch index iteration job pipeline run step";

typedef struct Search {
    const Options *options;
    Series *series;
    const double *values; /* of the line; NaN on slow hosts */
    size_t accepted;      /* the newest accepted run on the line, or PR_NOT_FOUND */
} Search;

bool change_is_open(const Change *change)
{
    return change->is_in_doubt ||
           (change->verdict == VERDICT_WORSE && !change->is_accepted && !change->is_undone);
}

static bool is_noteworthy(const Options *options, PrShiftKind kind, double before, double after)
{
    double least = kind == PR_SHIFT_CREEP ? options->min_creep : options->min_change;
    return after != before && fabs(after - before) >= least * fabs(before);
}

/* How much of the shift is left at `level`: 1 for all of it, 0 or less for none. */
static double share_left(const PrShift *shift, double level)
{
    return (level - shift->before) / (shift->after - shift->before);
}

static bool is_back(const Search *search, const PrShift *shift, double level, double noise)
{
    return share_left(shift, level) <= 0 ||
           !is_noteworthy(search->options, PR_SHIFT_STEP, shift->before, level) ||
           (share_left(shift, level) < 0.5 && fabs(level - shift->before) <= noise);
}

/* A mend is too new to be a step while it has only a run or two. It is believed at once if no
 * earlier run since the shift came near the old level. */
static bool is_just_mended(const Search *search, const PrShift *shift)
{
    size_t end = search->series->length;
    if (shift->kind != PR_SHIFT_STEP ||
        fabs(shift->after - shift->before) < CLEAR_STEP * shift->noise) {
        return false;
    }
    while (end > shift->index &&
           is_back(search, shift, search->values[end - 1], 2 * shift->noise)) {
        end--;
    }
    for (size_t i = shift->index; i < end && end < search->series->length; i++) {
        if (share_left(shift, search->values[i]) < 0.5) {
            return false;
        }
    }
    return end < search->series->length;
}

static double level_in(const PrShift *creep, size_t index)
{
    double share = (double)(index - creep->index) / (double)(creep->last - creep->index);
    return creep->before + share * (creep->after - creep->before);
}

/* What crept on after an acceptance is a change of its own. */
static PrShift since_acceptance(const Search *search, PrShift shift)
{
    if (shift.kind != PR_SHIFT_CREEP || search->accepted <= shift.index ||
        search->accepted >= shift.last) {
        return shift;
    }
    double level = level_in(&shift, search->accepted);
    if (is_noteworthy(search->options, shift.kind, level, shift.after)) {
        shift.before = level;
        shift.index = search->accepted;
    }
    return shift;
}

static bool is_accepted(const Search *search, const PrShift *shift)
{
    if (search->accepted == PR_NOT_FOUND) {
        return false;
    }
    return shift->kind == PR_SHIFT_CREEP ? search->accepted > shift->index
                                         : search->accepted + ACCEPTANCE_REACH >= shift->index;
}

static Change describe(const Search *search, const PrShift *shift)
{
    Point *const *line = search->series->line;
    size_t previous = shift->index - (shift->kind == PR_SHIFT_STEP);
    while (previous > 0 && isnan(search->values[previous])) {
        previous--;
    }
    return (Change){
        .kind = shift->kind,
        .index = shift->index,
        .last_before = line[previous],
        .first_after = line[shift->kind == PR_SHIFT_STEP ? shift->index : shift->last],
        .before = shift->before,
        .after = shift->after,
        .left = shift->returned_to,
        .verdict = verdict_of(search->series->better, shift->before, shift->after),
        .is_accepted = is_accepted(search, shift),
        .is_undone = is_back(search, shift, shift->returned_to, shift->noise) ||
                     is_just_mended(search, shift),
    };
}

static void set_levels(Series *series, const PrShift *shifts, size_t count)
{
    size_t passed = 0;
    for (size_t i = 0; i < series->length; i++) {
        while (passed < count && shifts[passed].index <= i) {
            passed++;
        }
        const PrShift *shift = &shifts[passed > 0 ? passed - 1 : 0];
        if (passed == 0) {
            series->line[i]->level = shift->before;
        } else {
            bool is_creeping = shift->kind == PR_SHIFT_CREEP && i < shift->last;
            series->line[i]->level = is_creeping ? level_in(shift, i) : shift->after;
        }
    }
}

/* Where either direction may be the bad one, a move and its return cancel, and small moves add up.
 * So the changes are judged together, from the last time that the series left its first level. */
static void mark_doubts(const Options *options, Series *series)
{
    Change *end = series->changes + series->change_count;
    Change *first = NULL;
    for (Change *change = series->changes; change < end; change++) {
        if (change->is_accepted) {
            first = NULL;
        } else if (first == NULL ||
                   !is_noteworthy(options, PR_SHIFT_STEP, first->before, change->before)) {
            first = change;
        }
    }
    while (first != NULL && end > first && end[-1].is_undone) {
        end--;
    }
    if (first == NULL || end == first || end[-1].left == first->before ||
        fabs(end[-1].left - first->before) < LARGE_MOVE * fabs(first->before)) {
        return;
    }
    for (Change *change = first; change < end; change++) {
        change->is_in_doubt = true;
    }
}

/* Runs from before the report's days take part, since they show the noise and the old level. */
void changes_find(const Options *options, Series *series)
{
    double *values = pr_allocate(series->length, sizeof *values);
    Search search = {options, series, values, PR_NOT_FOUND};
    for (size_t i = 0; i < series->length; i++) {
        const Point *point = series->line[i];
        values[i] = point->is_on_slow_host ? NAN : point->measure->value;
        search.accepted = point->run->is_accepted ? i : search.accepted;
    }
    size_t count = 0;
    PrShift *shifts = pr_shifts(values, series->length, &count);
    series->changes = pr_allocate(count, sizeof *series->changes);
    for (size_t i = 0; i < count; i++) {
        PrShift shift = since_acceptance(&search, shifts[i]);
        if (is_noteworthy(options, shift.kind, shift.before, shift.after)) {
            series->changes[series->change_count++] = describe(&search, &shift);
        }
    }
    if (series->change_count > 0) {
        set_levels(series, shifts, count);
    }
    if (series->better == PR_BETTER_NEITHER &&
        !pr_word_is_among(pr_text_of(series->latest->measure->metric), COUNTER_NAMES)) {
        mark_doubts(options, series);
    }
    free(shifts);
    free(values);
}
