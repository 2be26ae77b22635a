/* Change points: the best fit of constant levels under the biweight loss, as in Fearnhead and
 * Rigaill, "Changepoint detection in the presence of outliers" (arXiv:1609.07363).
 *
 * A point costs its squared distance from its level, in noise units, but never more than an
 * outlier does; a change costs a penalty. That method assumes independent noise of known size. Here
 * the fit is repeated with the size and correlation that its own residuals show, until it settles,
 * and a step that a straight line explains as well is then taken for drift. */
#include "base/memory.h"
#include "stats/stats.h"

enum {
    OUTLIER_DISTANCE = 3, /* in noise units */
    OUTLIER_COST = OUTLIER_DISTANCE * OUTLIER_DISTANCE,
    PENALTY_PER_LOG = 3, /* times ln(points), as in the modified Schwarz criterion */
    LEVELS_PER_UNIT = 4, /* of the grid on which levels are sought */
    LEVELS_IN_REACH = OUTLIER_DISTANCE * LEVELS_PER_UNIT,
    FEWEST_POINTS = 4,
    MOST_FITS = 20
};

/* Normal noise's standard deviation over its median absolute value. */
static const double DEVIATION_PER_MEDIAN = 1.4826;

typedef struct Point {
    double value;
    size_t index;
} Point;

typedef struct Segment {
    size_t start;
    size_t end;
    double level;
} Segment;

typedef struct Fit {
    size_t count;
    double *values;  /* the finite ones */
    size_t *indexes; /* of each in the caller's array */
    Point *ascending;
    double *scratch; /* a number per value */
    double noise;
    double inflation; /* of the penalty, for noise that is correlated or often far out */
    Segment *segments;
    size_t segment_count;
} Fit;

/* The best fit so far that ends in a given level. It is scored by what it saves against calling
 * every point an outlier, so a point touches only the levels within its reach. */
typedef struct Ending {
    double saving;
    size_t start;
} Ending;

/* The last segment of the best fit up to some point. */
typedef struct Choice {
    size_t start;
    size_t level;
} Choice;

static int compare_points(const void *left, const void *right)
{
    double a = ((const Point *)left)->value;
    double b = ((const Point *)right)->value;
    return (a > b) - (a < b);
}

static Fit fit_create(const double *values, size_t count)
{
    Fit fit = {
        .values = mem_allocate(count, sizeof *fit.values),
        .indexes = mem_allocate(count, sizeof *fit.indexes),
        .ascending = mem_allocate(count, sizeof *fit.ascending),
        .scratch = mem_allocate(count, sizeof *fit.scratch),
        .segments = mem_allocate(count, sizeof *fit.segments),
        .inflation = 1,
    };
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            fit.ascending[fit.count] = (Point){values[i], fit.count};
            fit.indexes[fit.count] = i;
            fit.values[fit.count++] = values[i];
        }
    }
    qsort(fit.ascending, fit.count, sizeof *fit.ascending, compare_points);
    return fit;
}

static void fit_release(Fit *fit)
{
    free(fit->values);
    free(fit->indexes);
    free(fit->ascending);
    free(fit->scratch);
    free(fit->segments);
}

/* From the differences between neighbours, which steps hardly touch. */
static double first_noise(Fit *fit)
{
    size_t count = fit->count - 1;
    size_t moves = 0;
    double smallest_move = (double)INFINITY;
    for (size_t i = 0; i < count; i++) {
        fit->scratch[i] = fabs(fit->values[i + 1] - fit->values[i]);
        if (fit->scratch[i] > 0) {
            moves++;
            smallest_move = fmin(smallest_move, fit->scratch[i]);
        }
    }
    double median = stats_quantile_in_place(fit->scratch, count, 0.5);
    if (median > 0 || moves == 0) {
        return DEVIATION_PER_MEDIAN * median / M_SQRT2;
    }
    /* Coarsely rounded values mostly repeat; their noise shows in how often they do not. */
    return smallest_move * sqrt((double)moves / (double)count) / M_SQRT2;
}

/* Leaves each value's place on the grid in `scratch`, and returns the grid's size. Gaps that no
 * level could reach across are closed up, so that the size follows the count, not the range. */
static size_t place_on_grid(Fit *fit)
{
    double place = LEVELS_IN_REACH;
    for (size_t i = 0; i < fit->count; i++) {
        if (i > 0) {
            double gap = (fit->ascending[i].value - fit->ascending[i - 1].value) / fit->noise;
            place += fmin(gap, 2 * OUTLIER_DISTANCE) * LEVELS_PER_UNIT;
        }
        fit->scratch[fit->ascending[i].index] = place;
    }
    return (size_t)place + LEVELS_IN_REACH + 1;
}

/* One outlier's cost is added so that two at either end do not pay for a change. */
static double change_penalty(const Fit *fit)
{
    return PENALTY_PER_LOG * log((double)fit->count) * fit->inflation + OUTLIER_COST;
}

/* Dynamic programming over the grid. Returns a choice per point. */
static Choice *choose_levels(Fit *fit)
{
    double penalty = change_penalty(fit);
    Ending *endings = mem_allocate(place_on_grid(fit), sizeof *endings);
    Choice *choices = mem_allocate(fit->count, sizeof *choices);
    Choice best = {0};
    double best_saving = 0;
    for (size_t i = 0; i < fit->count; i++) {
        Ending fresh = {.saving = best_saving - penalty, .start = i};
        size_t nearest = (size_t)fit->scratch[i];
        for (size_t level = nearest + 1 - LEVELS_IN_REACH; level <= nearest + LEVELS_IN_REACH;
             level++) {
            Ending *ending = &endings[level];
            double distance = (fit->scratch[i] - (double)level) / LEVELS_PER_UNIT;
            if (fresh.saving > ending->saving) {
                *ending = fresh;
            }
            ending->saving += OUTLIER_COST - distance * distance;
            if (ending->saving > best_saving) {
                best_saving = ending->saving;
                best = (Choice){.start = ending->start, .level = level};
            }
        }
        choices[i] = best;
    }
    free(endings);
    return choices;
}

static void set_levels(Fit *fit)
{
    memcpy(fit->scratch, fit->values, fit->count * sizeof *fit->scratch);
    for (size_t i = 0; i < fit->segment_count; i++) {
        Segment *segment = &fit->segments[i];
        segment->level = stats_quantile_in_place(fit->scratch + segment->start,
                                                 segment->end - segment->start, 0.5);
    }
}

static void find_segments(Fit *fit)
{
    Choice *choices = choose_levels(fit);
    size_t first = fit->count;
    size_t later_level = 0;
    for (size_t end = fit->count; end > 0; end = choices[end - 1].start) {
        Choice choice = choices[end - 1];
        /* A true level that lies between two of the grid's makes the fit waver between them. */
        bool wavers = choice.level + 1 >= later_level && choice.level <= later_level + 1;
        if (end == fit->count || !wavers) {
            fit->segments[--first].end = end;
        }
        fit->segments[first].start = choice.start;
        later_level = choice.level;
    }
    free(choices);
    fit->segment_count = fit->count - first;
    memmove(fit->segments, fit->segments + first, fit->segment_count * sizeof *fit->segments);
    set_levels(fit);
}

static void find_residuals(Fit *fit)
{
    for (size_t i = 0; i < fit->segment_count; i++) {
        const Segment *segment = &fit->segments[i];
        for (size_t point = segment->start; point < segment->end; point++) {
            fit->scratch[point] = fit->values[point] - segment->level;
        }
    }
}

static double residual_noise(Fit *fit)
{
    find_residuals(fit);
    for (size_t i = 0; i < fit->count; i++) {
        fit->scratch[i] = fabs(fit->scratch[i]);
    }
    return DEVIATION_PER_MEDIAN * stats_quantile_in_place(fit->scratch, fit->count, 0.5);
}

static double clipped(const Fit *fit, double residual)
{
    return fmin(fmax(residual / fit->noise, -OUTLIER_DISTANCE), OUTLIER_DISTANCE);
}

/* The long-run variance of the clipped residuals, taken as a first-order autoregression. */
static double residual_inflation(Fit *fit)
{
    find_residuals(fit);
    double squares = 0;
    double products = 0;
    double previous = 0;
    for (size_t i = 0; i < fit->count; i++) {
        double residual = clipped(fit, fit->scratch[i]);
        squares += residual * residual;
        products += residual * previous;
        previous = residual;
    }
    double correlation = products > 0 ? products / squares : 0;
    return squares / (double)fit->count * (1 + correlation) / (1 - correlation);
}

/* Each fit is stricter than the last, so the changes only become fewer. */
static void settle(Fit *fit)
{
    size_t count_before = SIZE_MAX;
    for (int round = 0; round < MOST_FITS; round++) {
        find_segments(fit);
        if (fit->segment_count == 1 || fit->segment_count >= count_before) {
            return;
        }
        count_before = fit->segment_count;
        fit->noise = fmax(fit->noise, residual_noise(fit));
        fit->inflation = fmax(fit->inflation, residual_inflation(fit));
    }
}

static double segment_middle(const Segment *segment)
{
    return (double)(segment->start + segment->end - 1) / 2;
}

/* Whether the line through the middles of `first` and `last` fits the segments from one to the
 * other as well as their levels do. Its slope is charged as much as one change. */
static bool line_fits(const Fit *fit, const Segment *first, const Segment *last)
{
    double origin = segment_middle(first);
    double slope = (last->level - first->level) / (segment_middle(last) - origin);
    double excess = 0;
    for (const Segment *segment = first; segment <= last; segment++) {
        for (size_t i = segment->start; i < segment->end; i++) {
            double line = first->level + slope * ((double)i - origin);
            double from_line = clipped(fit, fit->values[i] - line);
            double from_level = clipped(fit, fit->values[i] - segment->level);
            excess += from_line * from_line - from_level * from_level;
        }
    }
    return excess <= (double)(last - first - 1) * change_penalty(fit);
}

/* Whether the step into this segment, alone or with the one before or after, is a slope. */
static bool is_drift(const Fit *fit, size_t index)
{
    const Segment *segment = &fit->segments[index];
    return line_fits(fit, segment - 1, segment) ||
           (index > 1 && line_fits(fit, segment - 2, segment)) ||
           (index + 1 < fit->segment_count && line_fits(fit, segment - 1, segment + 1));
}

static PrChange *list_changes(Fit *fit, size_t *change_count)
{
    PrChange *changes = NULL;
    double noise = residual_noise(fit);
    for (size_t i = 1; i < fit->segment_count; i++) {
        const Segment *before = &fit->segments[i - 1];
        const Segment *after = &fit->segments[i];
        if (!is_drift(fit, i)) {
            changes = mem_append(changes, *change_count, sizeof *changes);
            changes[(*change_count)++] = (PrChange){
                .index = fit->indexes[after->start],
                .before = before->level,
                .after = after->level,
                .noise = noise,
            };
        }
    }
    return changes;
}

PrChange *stats_changes(const double *values, size_t count, size_t *change_count)
{
    PrChange *changes = NULL;
    *change_count = 0;
    Fit fit = fit_create(values, count);
    fit.noise = fit.count >= FEWEST_POINTS ? first_noise(&fit) : 0;
    if (fit.noise > 0 && isfinite(fit.noise)) {
        settle(&fit);
        changes = list_changes(&fit, change_count);
    }
    fit_release(&fit);
    return changes;
}
