#include "reduce/panel.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "plan/template.h"
#include "reduce/position.h"
#include "table/unit.h"
#include "text/text.h"

typedef struct Statistics {
    Tally totals;
    const char *unit;
} Statistics;

static bool fill_statistic(const void *context, const char *name, PrBuffer *text, PrError *error)
{
    (void)error;
    const Statistics *statistics = context;
    const Tally *totals = &statistics->totals;
    if (text_equal(name, "mean") || (totals->count == 0 && text_list_has("min, max", name))) {
        unit_append_figure(text, tally_mean(totals), statistics->unit);
    } else if (text_list_has("min, max", name)) {
        unit_append_figure(text, text_equal(name, "min") ? totals->min : totals->max,
                           statistics->unit);
    } else {
        buffer_format(text, "{%s}", name);
    }
    return true;
}

const char *measure_title(const ChartSpec *spec, size_t measure, Tally totals, const char *unit)
{
    const PrColumn *column = spec_measure_column(spec, measure);
    Statistics statistics = {totals, column->type == PR_BOOL ? "ratio" : unit};
    const char *title = NULL;
    PrError unused;
    template_expand(spec->measures[measure].title, fill_statistic, &statistics, &title, &unused);
    return title != NULL ? intern_string(title) : column_label(column);
}

const char *measure_unit(const ChartSpec *spec, size_t measure, const Track *track)
{
    const char *unit = intern_string(options_text(spec->options, "unit"));
    unit = unit == NULL && track != NULL ? track->unit : unit;
    return unit != NULL ? unit : spec_measure_column(spec, measure)->unit;
}

static Tally totals_of(const PanelPlan *plan, size_t measure)
{
    Tally totals = EMPTY_TALLY;
    for (size_t i = 0; i < plan->track_count; i++) {
        tally_merge(&totals, &plan->tracks[i]->totals[measure]);
    }
    return totals;
}

static const char *title_of(const PanelPlan *plan, size_t measure)
{
    const ChartSpec *spec = plan->collection->spec;
    return measure_title(spec, measure, totals_of(plan, measure),
                         measure_unit(spec, measure, plan->tracks[0]));
}

/* Either may be NULL. */
static const char *join(const char *first, const char *second)
{
    if (first == NULL || second == NULL) {
        return first != NULL ? first : second;
    }
    return intern_format("%s · %s", first, second);
}

static const char *panel_title(const PanelPlan *plan)
{
    const ChartSpec *spec = plan->collection->spec;
    const char *facet = NULL;
    if (spec->facet.count > 0) {
        facet = key_label(spec, &spec->facet, plan->tracks[0]->keys + spec->split.count);
    }
    bool names_measure =
        spec->has_panel_each &&
        (spec->measure_count > 1 || spec->measures[plan->first_measure].title != NULL);
    return join(facet, names_measure ? title_of(plan, plan->first_measure) : NULL);
}

static const char *color_label(const ChartSpec *spec, const Track *track)
{
    if (spec->color.count == 0) {
        return NULL;
    }
    return key_label(spec, &spec->color, track->keys + spec->split.count + spec->facet.count);
}

static const Mark *mark_of(const PanelPlan *plan)
{
    const ChartSpec *spec = plan->collection->spec;
    bool is_flag = spec_measure_column(spec, plan->first_measure)->type == PR_BOOL;
    return spec->mark->for_flags != NULL && is_flag && spec->has_panel_each ? spec->mark->for_flags
                                                                            : spec->mark;
}

/* Keeps a steady series from filling its panel with noise. */
static void widen(Axis *axis, const PanelPlan *plan)
{
    Tally totals = EMPTY_TALLY;
    for (size_t i = 0; i < plan->measure_count; i++) {
        Tally own = totals_of(plan, plan->first_measure + i);
        tally_merge(&totals, &own);
    }
    double middle = totals.min / 2 + totals.max / 2;
    double least = options_number(plan->collection->spec->options, "least_range") * fabs(middle);
    if (totals.max - totals.min < least && isnan(axis->min) && isnan(axis->max)) {
        axis->min = middle - least / 2;
        axis->max = middle + least / 2;
    }
}

static Axis y_axis(const PanelPlan *plan, bool has_title)
{
    const ChartSpec *spec = plan->collection->spec;
    Axis axis = {
        .label = plan->y_label, .log = options_flag(spec->options, "log_y"), .whole = true};
    const Reduction *reduction = spec->reduction;
    if (reduction->x_role == X_MEASURED) {
        axis.label = axis.label != NULL ? axis.label : reduction->y_label;
        axis.unit = intern_string(reduction->y_unit);
        axis.whole = axis.unit == NULL;
    } else {
        axis.unit = measure_unit(spec, plan->first_measure, plan->tracks[0]);
        for (size_t i = 0; i < plan->measure_count; i++) {
            axis.whole =
                axis.whole && spec_measure_column(spec, plan->first_measure + i)->type == PR_INT;
        }
    }
    bool is_unnamed = !has_title && options_text(spec->options, "title") != NULL;
    if (axis.label == NULL && is_unnamed && plan->measure_count == 1) {
        axis.label = column_label(spec_measure_column(spec, plan->first_measure));
    }
    axis.min = option_in_unit(spec->options, "min", axis.unit);
    axis.max = option_in_unit(spec->options, "max", axis.unit);
    if (spec->mark->is_thin && reduction->x_role != X_MEASURED) {
        widen(&axis, plan);
    }
    return axis;
}

static bool is_dotted(const ChartSpec *spec, const Track *track)
{
    size_t count = 0;
    const char *const *names = options_list(spec->options, "dots", &count);
    const PrValue *values = track->keys + spec->split.count + spec->facet.count;
    for (size_t i = 0; i < count; i++) {
        for (size_t key = 0; key < spec->color.count; key++) {
            ColumnList one = {&spec->color.items[key], 1};
            if (text_equal(names[i], key_label(spec, &one, &values[key]))) {
                return true;
            }
        }
    }
    return false;
}

static void add_series(Panel *panel, const Series *series, PrArena *arena)
{
    panel->series = arena_append(arena, panel->series, panel->series_count, sizeof *series);
    panel->series[panel->series_count++] = *series;
}

static void add_strand(Panel *panel, const PanelPlan *plan, Strand strand, const char *measure_name,
                       PrArena *arena)
{
    const ChartSpec *spec = plan->collection->spec;
    Series series = {.name = join(color_label(spec, strand.track), measure_name),
                     .dots = is_dotted(spec, strand.track)};
    const Reduction *reduction =
        panel->mark == spec->mark ? spec->reduction : reduction_of(STATISTIC_FLAGS);
    reduction->make(&series, &strand, arena);
    add_series(panel, &series, arena);
    Series guide = {.name = series.name};
    if (spec->guide != PR_NOT_FOUND && strand.measure == 0 && mark_is_line(panel->mark) &&
        series_make_guide(&guide, &strand, arena)) {
        add_series(panel, &guide, arena);
    }
}

static void add_annotations(Panel *panel, const PanelPlan *plan, PrArena *arena)
{
    const ChartSpec *spec = plan->collection->spec;
    rules_place(spec->options, "annotation", plan->x, spec->zone, arena, &panel->annotations,
                &panel->annotation_count);
    PrDict *seen = dict_create();
    for (size_t t = 0; t < plan->track_count; t++) {
        for (size_t i = 0; i < plan->tracks[t]->annotation_count; i++) {
            const Rule *rule = &plan->tracks[t]->annotations[i];
            size_t known = dict_count(seen);
            if (dict_add(seen, (PrText){(const char *)rule, sizeof *rule}) == known) {
                panel->annotations =
                    arena_append(arena, panel->annotations, panel->annotation_count, sizeof *rule);
                panel->annotations[panel->annotation_count++] = *rule;
            }
        }
    }
    dict_destroy(seen);
}

static void name_states(Panel *panel, const Split *split, PrArena *arena)
{
    panel->state_count = dict_count(split->states);
    if (panel->state_count > 0) {
        panel->states = arena_allocate(arena, panel->state_count, sizeof(char *));
    }
    for (size_t i = 0; i < panel->state_count; i++) {
        panel->states[i] = intern(dict_key(split->states, i));
    }
}

Panel panel_make(const PanelPlan *plan, PrArena *arena)
{
    const ChartSpec *spec = plan->collection->spec;
    Panel panel = {.title = panel_title(plan),
                   .mark = mark_of(plan),
                   .markers = options_flag(spec->options, "markers"),
                   .step = options_flag(spec->options, "step"),
                   .stacked = options_flag(spec->options, "stacked"),
                   .horizontal = options_flag(spec->options, "horizontal")};
    panel.y = y_axis(plan, panel.title != NULL);
    for (size_t m = plan->first_measure; m < plan->first_measure + plan->measure_count; m++) {
        const char *name = spec->has_panel_each ? NULL : title_of(plan, m);
        for (size_t t = 0; t < plan->track_count; t++) {
            if (plan->tracks[t]->totals[m].count > 0) {
                add_strand(
                    &panel, plan,
                    (Strand){plan->collection, plan->tracks[t], m, plan->cell_width, plan->bins},
                    name, arena);
            }
        }
    }
    if (!panel.mark->has_lanes) {
        rules_place(spec->options, "threshold", &panel.y, spec->zone, arena, &panel.thresholds,
                    &panel.threshold_count);
    }
    add_annotations(&panel, plan, arena);
    name_states(&panel, plan->tracks[0]->split, arena);
    return panel;
}
