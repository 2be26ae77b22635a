/* Reading steps and creep off a series' fit. */
#include "base/memory.h"
#include "stats/fit.h"
#include "stats/season.h"
#include "stats/stats.h"

/* The variance of a fitted line at its end, over that of a level fitted to as many values. */
enum { END_OF_LINE_VARIANCE = 4 };
enum { SHORT_SEGMENT = 12 };

static const double SIMILAR_SLOPES = 1.5;

typedef struct Shifts {
    PrShift *items;
    size_t count;
} Shifts;

static void add_shift(Shifts *shifts, PrShift shift)
{
    shifts->items = mem_append(shifts->items, shifts->count, sizeof shift);
    shifts->items[shifts->count++] = shift;
}

/* A level segment that is too short to show a slope may hide one. */
static double variance_at_end(const Segment *segment)
{
    size_t length = segment->end - segment->start;
    bool may_slope = segment->slope != 0 || length < SHORT_SEGMENT;
    return (may_slope ? END_OF_LINE_VARIANCE : 1) / (double)length;
}

/* Whether two segments fail to meet, rather than merely turning a corner. */
static bool is_step(const Fit *fit, const Segment *before, const Segment *after)
{
    if (before->slope == 0 && after->slope == 0) {
        return before->level != after->level;
    }
    size_t last = after->start - 1;
    double early_gap = segment_at(after, last) - segment_at(before, last);
    double late_gap = after->level - segment_at(before, after->start);
    double gap = fmin(fabs(early_gap), fabs(late_gap)) / fit->prices.noise;
    return (early_gap > 0) == (late_gap > 0) &&
           gap * gap > fit->prices.change * (variance_at_end(before) + variance_at_end(after));
}

/* Creep that compounds takes several lines to fit, and is still one creep. */
static bool continues(const Segment *before, const Segment *after)
{
    double ratio = after->slope / before->slope;
    return ratio < SIMILAR_SLOPES && ratio > 1 / SIMILAR_SLOPES;
}

static Shifts read_shifts(const Fit *fit)
{
    Shifts shifts = {0};
    for (size_t i = 0; i < fit->segment_count; i++) {
        const Segment *segment = &fit->segments[i];
        PrShift shift = {.index = segment->start, .last = segment->end - 1, .noise = fit->noise};
        bool has_step = i > 0 && is_step(fit, segment - 1, segment);
        if (has_step) {
            shift.kind = PR_SHIFT_STEP;
            shift.before = segment_at(segment - 1, segment->start - 1);
            shift.after = segment->level;
            add_shift(&shifts, shift);
        }
        if (segment->slope != 0) {
            shift.kind = PR_SHIFT_CREEP;
            shift.before = segment->level;
            shift.after = segment_at(segment, shift.last);
            if (shifts.count > 0 && !has_step && segment[-1].slope != 0 &&
                continues(segment - 1, segment)) {
                PrShift earlier = shifts.items[--shifts.count];
                shift.index = earlier.index;
                shift.before = earlier.before;
            }
            add_shift(&shifts, shift);
        }
    }
    return shifts;
}

static void find_returns(Shifts shifts)
{
    double lowest = (double)INFINITY;
    double highest = -(double)INFINITY;
    for (size_t i = shifts.count; i-- > 0;) {
        PrShift *shift = &shifts.items[i];
        lowest = fmin(lowest, shift->after);
        highest = fmax(highest, shift->after);
        shift->returned_to = shift->after > shift->before ? lowest : highest;
    }
}

PrShift *stats_shifts(const double *values, size_t count, size_t *shift_count)
{
    double *finite = mem_allocate(count, sizeof *finite);
    size_t *indexes = mem_allocate(count, sizeof *indexes);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            indexes[kept] = i;
            finite[kept++] = values[i];
        }
    }
    season_remove(finite, kept);
    Fit fit = fit_series(finite, kept);
    Shifts shifts = read_shifts(&fit);
    find_returns(shifts);
    for (size_t i = 0; i < shifts.count; i++) {
        shifts.items[i].index = indexes[shifts.items[i].index];
        shifts.items[i].last = indexes[shifts.items[i].last];
    }
    free(fit.segments);
    free(indexes);
    free(finite);
    *shift_count = shifts.count;
    return shifts.items;
}

PrChange *stats_changes(const double *values, size_t count, size_t *change_count)
{
    size_t shift_count = 0;
    PrShift *shifts = stats_shifts(values, count, &shift_count);
    PrChange *changes = mem_allocate(shift_count, sizeof *changes);
    *change_count = 0;
    for (size_t i = 0; i < shift_count; i++) {
        const PrShift *shift = &shifts[i];
        if (shift->kind == PR_SHIFT_STEP) {
            changes[(*change_count)++] =
                (PrChange){shift->index, shift->before, shift->after, shift->noise};
        }
    }
    free(shifts);
    return changes;
}
