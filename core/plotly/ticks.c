#include "plotly/ticks.h"

#include "base/memory.h"
#include "plotly/dates.h"
#include "plotly/steps.h"

enum { MOST_TICKS = 2000 };

typedef struct Marks {
    double *at;
    size_t count;
} Marks;

static double wanted_ticks(const FigAxis *axis, double length)
{
    if (axis->major.wanted > 0) {
        return axis->major.wanted;
    }
    double count = fig_has_categories(axis)
                       ? length / round(axis->labels.font.size * 1.2)
                       : fmin(fmax(length / (axis->vertical ? 40 : 80), 4), 9) + 1;
    return axis->radial ? 2 * count : count;
}

static FigStep choose_step(const FigAxis *axis, const double range[2], double length)
{
    if (axis->major.step.size > 0) {
        return axis->major.step;
    }
    double rough = fabs(range[1] - range[0]) / wanted_ticks(axis, length);
    rough /= axis->major.listed != NULL ? 100 : 1;
    if (axis->angular && axis->type == FIG_LINEAR) {
        return fig_step_round_degrees(rough);
    }
    FigStep step = fig_step_round(axis->type, rough, range);
    bool is_too_fine = step.kind == FIG_STEP_EVEN && step.size < 2 * axis->least_step.size;
    return is_too_fine ? axis->least_step : step;
}

/* A hair wider, so that rounding cannot lose a tick at either end. */
static void widen(const double range[2], double bounds[2])
{
    double slack = fabs(range[1] - range[0]) * 1e-4;
    bounds[0] = fmin(range[0], range[1]) - slack;
    bounds[1] = fmax(range[0], range[1]) + slack;
}

static Marks marks_by_step(FigStep step, const double bounds[2], PrArena *arena)
{
    Marks marks = {0};
    double first = fig_step_first(step, bounds[0]);
    while (marks.count < MOST_TICKS) {
        double at = fig_step_mark(step, first + (double)marks.count);
        if (!(at <= bounds[1]) || !isfinite(at) ||
            (marks.count > 0 && at <= marks.at[marks.count - 1])) {
            break;
        }
        marks.at = arena_append(arena, marks.at, marks.count, sizeof at);
        marks.at[marks.count++] = at;
    }
    return marks;
}

static FigTick *add_tick(FigTicks *ticks, double at, PrArena *arena)
{
    ticks->major = arena_append(arena, ticks->major, ticks->major_count, sizeof *ticks->major);
    ticks->major[ticks->major_count] = (FigTick){at, at, .text_scale = 1};
    return &ticks->major[ticks->major_count++];
}

static void place_listed(const FigTickRule *rule, const double bounds[2], FigTicks *ticks,
                         PrArena *arena)
{
    for (size_t i = 0; i < rule->listed_count && ticks->major_count < MOST_TICKS; i++) {
        if (rule->listed[i] >= bounds[0] && rule->listed[i] <= bounds[1]) {
            add_tick(ticks, rule->listed[i], arena)->text = fig_text(&rule->texts, i);
        }
    }
}

static void place_stepped(const FigAxis *axis, const double range[2], FigTicks *ticks,
                          PrArena *arena)
{
    double bounds[2];
    widen(range, bounds);
    if (fig_has_categories(axis)) {
        bounds[0] = fmax(bounds[0], -0.5);
        bounds[1] = fmin(bounds[1], (double)axis->categories->count - 0.5);
    }
    if (axis->labels.names_periods) {
        bounds[0] = fig_step_mark(ticks->step, fig_step_first(ticks->step, bounds[0]) - 1) - 1;
    }
    Marks marks = marks_by_step(ticks->step, bounds, arena);
    bool closes_circle = axis->angular && axis->type == FIG_LINEAR && marks.count > 1 &&
                         marks.at[marks.count - 1] - marks.at[0] > 360 - 1e-6;
    marks.count -= closes_circle;
    for (size_t i = 0; i < marks.count; i++) {
        add_tick(ticks, marks.at[range[0] <= range[1] ? i : marks.count - 1 - i], arena);
    }
}

static double usual_size(FigStep step)
{
    return step.kind == FIG_STEP_MONTHS ? step.size * FIG_MONTH : step.size;
}

/* The shortest period that a date format names; 0 if it names moments, or there is none. */
static double named_period(const char *format)
{
    static const struct {
        const char *letters;
        double period;
    } PERIODS[] = {{"fLQsSMX", 0},    {"HI", FIG_HOUR},   {"Aadejuwx", FIG_DAY},
                   {"UVW", FIG_WEEK}, {"Bbm", FIG_MONTH}, {"q", FIG_YEAR / 4},
                   {"Yy", FIG_YEAR}};
    for (size_t i = 0; i < PR_COUNT(PERIODS); i++) {
        for (const char *at = strchr(format, '%'); at != NULL; at = strchr(at + 1, '%')) {
            char letter = at[at[1] == '-' ? 2 : 1];
            if (letter != '\0' && strchr(PERIODS[i].letters, letter) != NULL) {
                return PERIODS[i].period;
            }
        }
    }
    return 0;
}

static void centre_on_periods(const FigAxis *axis, FigTicks *ticks)
{
    double size = usual_size(ticks->step);
    double period = axis->labels.format != NULL ? named_period(axis->labels.format)
                    : size >= FIG_YEAR          ? FIG_YEAR
                    : size >= FIG_MONTH         ? FIG_MONTH
                    : size >= FIG_DAY           ? FIG_DAY
                                                : 0;
    for (size_t i = 0; i < ticks->major_count; i++) {
        ticks->major[i].label_at += fmin(period, size) / 2;
    }
}

static FigStep choose_minor_step(const FigAxis *axis, FigStep major)
{
    if (axis->minor.step.size > 0) {
        return axis->minor.step;
    }
    if (axis->type == FIG_LOG && major.kind != FIG_STEP_DATA) {
        bool spans_decades = major.kind == FIG_STEP_EVEN && major.size > 1;
        return (FigStep){spans_decades ? FIG_STEP_EVEN : FIG_STEP_DIGITS, .size = 1};
    }
    double size = usual_size(major);
    double wanted = axis->minor.wanted > 0 ? axis->minor.wanted : axis->type == FIG_DATE ? 7 : 5;
    FigStep minor =
        fig_step_round(axis->type == FIG_LOG ? FIG_LINEAR : axis->type, size * 0.99 / wanted, NULL);
    minor.size = size == 2 * FIG_WEEK && axis->type == FIG_DATE ? FIG_WEEK : minor.size;
    double parts = size / usual_size(minor);
    if (major.kind == FIG_STEP_MONTHS && minor.kind != FIG_STEP_MONTHS) {
        return major;
    }
    if (major.kind != FIG_STEP_MONTHS && fabs(parts - round(parts)) > 1e-3) {
        minor.size = fabs(parts - 2.5) < 1e-3 ? size / 2 : size;
    }
    minor.kind = major.kind == FIG_STEP_DATA ? FIG_STEP_DATA : minor.kind;
    minor.origin = major.kind == minor.kind ? major.origin : minor.origin;
    return minor;
}

static void place_minor(const FigAxis *axis, const double range[2], FigTicks *ticks, PrArena *arena)
{
    double bounds[2];
    widen(range, bounds);
    const double *places = axis->minor.listed;
    size_t count = axis->minor.listed_count;
    if (places == NULL) {
        Marks marks = marks_by_step(choose_minor_step(axis, ticks->step), bounds, arena);
        places = marks.at;
        count = marks.count;
    }
    count = count < MOST_TICKS ? count : MOST_TICKS;
    ticks->minor = arena_allocate(arena, count, sizeof *ticks->minor);
    for (size_t i = 0; i < count; i++) {
        bool is_free = places[i] >= bounds[0] && places[i] <= bounds[1];
        for (size_t j = 0; is_free && j < ticks->major_count; j++) {
            is_free = fabs(ticks->major[j].at - places[i]) > (bounds[1] - bounds[0]) * 1e-6;
        }
        if (is_free) {
            ticks->minor[ticks->minor_count++] = places[i];
        }
    }
}

FigTicks fig_ticks(const FigAxis *axis, const double range[2], double length, PrArena *arena)
{
    FigTicks ticks = {.step = choose_step(axis, range, length)};
    if (axis->major.listed != NULL) {
        double bounds[2];
        widen(range, bounds);
        place_listed(&axis->major, bounds, &ticks, arena);
    } else {
        place_stepped(axis, range, &ticks, arena);
        if (axis->labels.names_periods) {
            centre_on_periods(axis, &ticks);
        }
    }
    fig_ticks_label(axis, range, axis->major.listed != NULL, &ticks, arena);
    if (axis->minor.length != 0 || axis->minor.grid.width > 0) {
        place_minor(axis, range, &ticks, arena);
    }
    return ticks;
}
