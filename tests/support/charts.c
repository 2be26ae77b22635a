#include "tests/support/charts.h"

#include "base/intern.h"
#include "render/chart/marks/marks.h"
#include "tests/support/unit.h"

#define PICK(seed, choices) ((choices)[random_below(seed, PR_COUNT(choices))])

static const char *const NAMES[] = {
    "a",
    "GPU 3",
    "Tokens per second",
    "2026-03-09",
    "吞吐量（每秒处理的令牌数）",
    "زمن الاستجابة للطلب",
    "Задержка ответа",
    "two\nlines",
    "<b>&amp;</b>",
    "/scratch/projects/climate/run-0042/output/checkpoints/epoch-000117/shard-00031-of-00064.bin",
    ("A label that goes on and on, far beyond the width of any chart that it could be put in, and "
     "then goes on some more, as labels made from commit messages and command lines tend to do"),
};
static const char *const UNITS[] = {NULL,  "%",   "ratio", "s",   "ms",       "B",
                                    "MiB", "B/s", "W",     "MHz", "tokens/s", "°C"};

/* The lowest value, and the size of the range. */
static const double RANGES[][2] = {
    {0, 100},      {0, 1},     {0, 0},     {42, 0},           {-7, 0},    {-500, 400},
    {-1, 2},       {1e9, 1},   {1, 1e12},  {-8e307, 1.6e308}, {0, 1e-12}, {1e-310, 1e-309},
    {1e15, 0.125}, {0, 86400}, {1, 1e300}, {0.1, 1e-16},
};
static const double TIME_RANGES[][2] = {
    {1.773e9, 0},   {1.773e9, 0.004}, {1.773e9, 50}, {1.773e9, 3600},   {1.773e9, 6e5},
    {1.773e9, 4e7}, {-2e9, 6e9},      {0, 1e-7},     {-9.2e9, 1.84e10},
};

static bool one_in(uint64_t *seed, size_t count)
{
    return random_below(seed, count) == 0;
}

static double value_in(uint64_t *seed, const double *range)
{
    return range[0] + range[1] * random_real(seed);
}

static const char *maybe_name(uint64_t *seed)
{
    return one_in(seed, 3) ? NULL : PICK(seed, NAMES);
}

/* Few kinds, so that few texts need shaping. */
static const char *numbered_name(size_t kind, size_t number)
{
    return kind == 0 ? intern_format("%zu", number) : intern_format("%s %zu", NAMES[kind], number);
}

static Axis random_axis(uint64_t *seed, const double *range)
{
    Axis axis = {.label = maybe_name(seed)};
    axis.unit = PICK(seed, UNITS);
    axis.log = one_in(seed, 5);
    axis.whole = one_in(seed, 5);
    axis.min = one_in(seed, 8) ? value_in(seed, range) : NAN;
    axis.max = one_in(seed, 8) ? value_in(seed, range) : NAN;
    return axis;
}

static void add_boxes(PrArena *arena, uint64_t *seed, Series *series, const double *ys)
{
    series->boxes = arena_allocate(arena, series->count, sizeof(Box));
    for (size_t i = 0; i < series->count; i++) {
        double step = ys[1] / 5 * random_real(seed);
        double *outlier = arena_allocate(arena, 1, sizeof *outlier);
        *outlier = ys[0] + ys[1];
        Slice *outline = arena_allocate(arena, 2, sizeof *outline);
        outline[0] = (Slice){ys[0], 1};
        outline[1] = (Slice){*outlier, 0.1};
        series->boxes[i] = (Box){series->points[i].x,
                                 ys[0],
                                 ys[0] + step,
                                 ys[0] + 2 * step,
                                 ys[0] + 3 * step,
                                 ys[0] + 4 * step,
                                 outlier,
                                 1,
                                 outline,
                                 2};
    }
    series->box_count = series->count;
    series->count = 0;
}

static void add_points(PrArena *arena, uint64_t *seed, Series *series, const double *xs,
                       const double *ys)
{
    bool banded = series->folded || one_in(seed, 5);
    series->points = arena_allocate(arena, series->count, sizeof(Point));
    for (size_t i = 0; i < series->count; i++) {
        Point point = {xs[0] + xs[1] / (double)series->count * (double)i, value_in(seed, ys), NAN,
                       NAN};
        if (banded) {
            point.low = point.y - ys[1] / 16;
            point.high = point.y + ys[1] / 16;
        }
        point.y = one_in(seed, 20) ? NAN : point.y;
        point.y = one_in(seed, 500) ? INFINITY : point.y;
        series->points[i] = point;
    }
}

static Rule *random_rules(PrArena *arena, uint64_t *seed, const double *range, size_t *count)
{
    *count = one_in(seed, 3) ? random_below(seed, 12) : 0;
    Rule *rules = arena_allocate(arena, *count, sizeof *rules);
    for (size_t i = 0; i < *count; i++) {
        rules[i].at = value_in(seed, range);
        rules[i].label = maybe_name(seed);
    }
    return rules;
}

const Mark *mark_named(const char *name)
{
    const Mark *const *mark = MARKS;
    while (strcmp((*mark)->name, name) != 0) {
        mark++;
    }
    return *mark;
}

static const Mark *random_mark(uint64_t *seed)
{
    size_t count = 1;
    while (MARKS[count] != NULL) {
        count++;
    }
    return MARKS[random_below(seed, count)];
}

static bool has_boxes(const Mark *mark)
{
    return mark->statistic == STATISTIC_BOXES || mark->statistic == STATISTIC_DENSITIES;
}

static void add_series(PrArena *arena, uint64_t *seed, Panel *panel, const Axis *x,
                       const double *xs, const double *ys)
{
    static const size_t SERIES_COUNTS[] = {0, 1, 1, 1, 2, 3, 3, 8, 8, 200};
    static const size_t POINT_COUNTS[] = {0, 1, 2, 7, 30, 30, 1500};
    panel->series_count = PICK(seed, SERIES_COUNTS);
    panel->series = arena_allocate(arena, panel->series_count, sizeof(Series));
    size_t count = x->kind == AXIS_CATEGORY ? x->category_count : PICK(seed, POINT_COUNTS);
    count = count > 30 && (panel->series_count > 8 || has_boxes(panel->mark)) ? 30 : count;
    size_t kind = random_below(seed, PR_COUNT(NAMES));
    bool crowd = one_in(seed, 2);
    for (size_t i = 0; i < panel->series_count; i++) {
        Series *series = &panel->series[i];
        *series = (Series){.name = numbered_name(kind, i),
                           .color = i,
                           .muted = crowd && i > 5,
                           .folded = count > 30 && crowd,
                           .count = count};
        series->width = series->folded || !(panel->mark->is_thin || panel->mark->is_continuous)
                            ? xs[1] / fmax((double)count, 1)
                            : 0;
        series->guide = one_in(seed, 30);
        series->dots = one_in(seed, 30);
        series->has_error_bars = one_in(seed, 8);
        series->highlight = one_in(seed, 20);
        add_points(arena, seed, series, xs, ys);
        if (has_boxes(panel->mark)) {
            add_boxes(arena, seed, series, ys);
        }
    }
}

static Panel random_panel(PrArena *arena, uint64_t *seed, const Mark *mark, const Axis *x,
                          const double *xs)
{
    static const double STATE_RANGE[] = {0, (double)(size_t)PR_COUNT(NAMES)};
    const double *ys = PICK(seed, RANGES);
    Panel panel = {.title = maybe_name(seed), .mark = mark};
    if (mark->statistic == STATISTIC_STATES && one_in(seed, 2)) {
        panel.state_count = PR_COUNT(NAMES);
        panel.states = memcpy(arena_allocate(arena, 1, sizeof NAMES), NAMES, sizeof NAMES);
        ys = STATE_RANGE;
    }
    panel.y = random_axis(seed, ys);
    panel.markers = one_in(seed, 3);
    panel.step = one_in(seed, 4);
    panel.stacked = mark->is_from_zero && mark->can_mix && one_in(seed, 2);
    panel.horizontal = one_in(seed, 3);
    panel.thresholds = random_rules(arena, seed, ys, &panel.threshold_count);
    panel.annotations = random_rules(arena, seed, xs, &panel.annotation_count);
    add_series(arena, seed, &panel, x, xs, ys);
    return panel;
}

static void add_overlay(PrArena *arena, uint64_t *seed, Panel *panel, const Axis *x,
                        const double *xs)
{
    Panel *layer = arena_allocate(arena, 1, sizeof *layer);
    *layer = random_panel(arena, seed, mark_named(one_in(seed, 2) ? "line" : "scatter"), x, xs);
    layer->threshold_count = layer->annotation_count = 0;
    layer->is_on_second_axis = true;
    panel->overlay = layer;
    panel->horizontal = false;
}

static void make_categories(PrArena *arena, uint64_t *seed, Axis *axis)
{
    static const size_t COUNTS[] = {0, 1, 3, 3, 12, 12, 40, 200};
    *axis = (Axis){AXIS_CATEGORY, axis->label, .min = NAN, .max = NAN};
    axis->category_count = PICK(seed, COUNTS);
    axis->categories = arena_allocate(arena, axis->category_count, sizeof(const char *));
    size_t kind = random_below(seed, PR_COUNT(NAMES));
    for (size_t i = 0; i < axis->category_count; i++) {
        axis->categories[i] = numbered_name(kind, i);
    }
}

Chart random_chart(PrArena *arena, uint64_t *seed)
{
    static const size_t PANEL_COUNTS[] = {0, 1, 1, 1, 1, 1, 2, 2, 3, 7};
    const Mark *mark = random_mark(seed);
    AxisKind kind = has_boxes(mark) ? AXIS_CATEGORY : (AxisKind)random_below(seed, 3);
    const double *xs = kind == AXIS_TIME ? PICK(seed, TIME_RANGES) : PICK(seed, RANGES);
    Chart chart = {.id = "random", .x = random_axis(seed, xs)};
    chart.title = maybe_name(seed);
    chart.note = maybe_name(seed);
    chart.series_label = maybe_name(seed);
    chart.x.kind = kind;
    chart.x.log &= kind == AXIS_NUMBER;
    if (kind == AXIS_CATEGORY) {
        make_categories(arena, seed, &chart.x);
    }
    const double indexes[] = {0, (double)chart.x.category_count};
    chart.columns = 1 + random_below(seed, 3);
    chart.share_y = one_in(seed, 3);
    chart.panel_count = PICK(seed, PANEL_COUNTS);
    chart.panels = arena_allocate(arena, chart.panel_count, sizeof(Panel));
    for (size_t i = 0; i < chart.panel_count; i++) {
        const Mark *own = mark->for_flags != NULL && one_in(seed, 5) ? mark->for_flags : mark;
        chart.panels[i] =
            random_panel(arena, seed, own, &chart.x, kind == AXIS_CATEGORY ? indexes : xs);
        if (own->can_mix && one_in(seed, 4)) {
            add_overlay(arena, seed, &chart.panels[i], &chart.x,
                        kind == AXIS_CATEGORY ? indexes : xs);
        }
    }
    return chart;
}
