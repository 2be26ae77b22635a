#include "plotly/ranges.h"

#include "base/memory.h"
#include "plotly/dates.h"

/* Bubbles that grow towards the middle could each be an extreme; past this many, sizes merge. */
enum { MOST_EXTREMES = 256 };
/* Sums and differences of positions stay finite. */
static const double FARTHEST = 1e304;

static bool covers(int end, FigExtreme a, FigExtreme b)
{
    return (end == FIG_LOW ? a.at <= b.at : a.at >= b.at) && a.pixels >= b.pixels &&
           (a.padded || !b.padded);
}

void fig_extremes_add(FigExtremes *extremes, int end, FigExtreme extreme, PrArena *arena)
{
    FigExtreme *known = extremes->ends[end];
    size_t count = extremes->counts[end];
    if (!(fabs(extreme.at) < FARTHEST)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (covers(end, known[i], extreme)) {
            return;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!covers(end, extreme, known[i])) {
            known[kept++] = known[i];
        }
    }
    if (kept == MOST_EXTREMES) {
        FigExtreme last = known[--kept];
        extreme = (FigExtreme){(end == FIG_LOW ? fmin : fmax)(last.at, extreme.at),
                               fmax(last.pixels, extreme.pixels), last.padded || extreme.padded};
    }
    if (known == NULL) {
        known = extremes->ends[end] = arena_allocate(arena, MOST_EXTREMES, sizeof *known);
    }
    known[kept] = extreme;
    extremes->counts[end] = kept + 1;
}

void fig_extremes_merge(FigExtremes *into, const FigExtremes *from, PrArena *arena)
{
    for (int end = FIG_LOW; end <= FIG_HIGH; end++) {
        for (size_t i = 0; i < from->counts[end]; i++) {
            fig_extremes_add(into, end, from->ends[end][i], arena);
        }
    }
}

void fig_axis_hold(FigAxis *axis, double datum, FigRoom room, PrArena *arena)
{
    double at = fig_position(axis, datum);
    bool to_zero = room.to_zero && axis->type == FIG_LINEAR;
    for (int end = FIG_LOW; end <= FIG_HIGH && !isnan(at); end++) {
        double reach = to_zero ? (end == FIG_LOW ? fmin : fmax)(at, 0) : at;
        FigExtreme extreme = {reach, room.pixels, room.padded && !(to_zero && reach == 0)};
        fig_extremes_add(&axis->extremes, end, extreme, arena);
    }
}

void fig_axis_hold_all(FigAxis *axis, const double *data, size_t count, FigRoom room,
                       PrArena *arena)
{
    double floor = axis->type == FIG_LOG ? 0 : -FARTHEST;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (data[i] > floor && data[i] < FARTHEST) {
            low = data[i] < low ? data[i] : low;
            high = data[i] > high ? data[i] : high;
        }
    }
    if (low <= high) {
        fig_axis_hold(axis, low, room, arena);
        fig_axis_hold(axis, high, room, arena);
    }
}

/* Two extremes, and the positions to a pixel that they need. */
typedef struct Fit {
    FigExtreme low;
    FigExtreme high;
    double per_pixel;
} Fit;

double fig_extreme_room(FigExtreme extreme, double length)
{
    return extreme.pixels + (extreme.padded ? length / 20 : 0);
}

static Fit fit_between(FigExtreme low, FigExtreme high, double length)
{
    double left = length - fig_extreme_room(low, length) - fig_extreme_room(high, length);
    if (left <= length / 10) {
        return (Fit){{.at = low.at}, {.at = high.at}, (high.at - low.at) / length};
    }
    return (Fit){low, high, (high.at - low.at) / left};
}

static Fit tightest_fit(const FigExtremes *extremes, double length)
{
    Fit best = {extremes->ends[FIG_LOW][0], extremes->ends[FIG_HIGH][0], 0};
    for (size_t i = 0; i < extremes->counts[FIG_LOW]; i++) {
        for (size_t j = 0; j < extremes->counts[FIG_HIGH]; j++) {
            Fit fit = fit_between(extremes->ends[FIG_LOW][i], extremes->ends[FIG_HIGH][j], length);
            best = fit.per_pixel > best.per_pixel ? fit : best;
        }
    }
    return best;
}

static void range_around(double only, FigRangeMode mode, double range[2])
{
    range[0] = only - 1;
    range[1] = only + 1;
    if (mode == FIG_RANGE_TO_ZERO) {
        range[0] = only < 0 ? only / 0.95 : 0;
        range[1] = only > 0 ? only / 0.95 : only < 0 ? 0 : 1;
    } else if (mode == FIG_RANGE_NONNEGATIVE) {
        range[0] = fmax(0, range[0]);
        range[1] = fmax(1, range[1]);
    }
}

static void range_of_data(const FigExtremes *extremes, FigRangeMode mode, double length,
                          double range[2])
{
    Fit fit = tightest_fit(extremes, length);
    if (fit.per_pixel == 0) {
        range_around(fit.low.at, mode, range);
        return;
    }
    if (mode == FIG_RANGE_TO_ZERO && fit.low.at >= 0) {
        fit.low = (FigExtreme){0};
    } else if (mode == FIG_RANGE_TO_ZERO && fit.high.at <= 0) {
        fit.high = (FigExtreme){0};
    } else if (mode == FIG_RANGE_NONNEGATIVE) {
        bool dips = fit.low.at - fit.per_pixel * fig_extreme_room(fit.low, length) < 0;
        fit.low = dips ? (FigExtreme){0} : fit.low;
        fit.high = fit.high.at <= 0 ? (FigExtreme){.at = 1} : fit.high;
    }
    fit = fit_between(fit.low, fit.high, length);
    range[0] = fit.low.at - fit.per_pixel * fig_extreme_room(fit.low, length);
    range[1] = fit.high.at + fit.per_pixel * fig_extreme_room(fit.high, length);
}

static void range_without_data(const FigAxis *axis, double range[2])
{
    bool is_date = axis->type == FIG_DATE;
    bool from_zero = axis->radial || axis->range.mode != FIG_RANGE_NORMAL;
    range[0] = is_date ? FIG_DATE_ORIGIN : from_zero ? 0 : -1;
    range[1] = is_date          ? FIG_DATE_ORIGIN + 366 * FIG_DAY
               : axis->radial   ? 1
               : axis->vertical ? 4
                                : 6;
}

void fig_range(const FigAxis *axis, const FigExtremes *extremes, double length, double range[2])
{
    const FigRangeRule *rule = &axis->range;
    double bounds[2];
    if (extremes->counts[FIG_LOW] > 0 && extremes->counts[FIG_HIGH] > 0) {
        range_of_data(extremes, rule->mode, length, bounds);
    } else {
        range_without_data(axis, bounds);
    }
    /* fmin and fmax pass over NaN, which stands for a limit that is not set. */
    bounds[0] = fmax(fmin(bounds[0], rule->include[0]), rule->clip[0]);
    bounds[1] = fmin(fmax(bounds[1], rule->include[1]), rule->clip[1]);
    for (int end = 0; end < 2; end++) {
        int side = rule->reversed ? 1 - end : end;
        double automatic = isnan(rule->fixed[side]) ? bounds[side] : rule->fixed[side];
        range[end] = isnan(rule->given[end]) ? automatic : rule->given[end];
        range[end] = fmin(fmax(range[end], rule->allowed[0]), rule->allowed[1]);
        range[end] = fmin(fmax(range[end], -FARTHEST), FARTHEST);
    }
    if (!(fabs(range[1] - range[0]) > 1e-300)) {
        double room = axis->type == FIG_DATE ? FIG_SECOND : 1;
        room = fmax(room, fabs(range[0]) * 1e-6);
        range[0] -= room;
        range[1] += room;
    }
}
