#include "reduce/panel.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "plan/template.h"
#include "reduce/annotations.h"
#include "reduce/position.h"
#include "table/unit.h"
#include "table/value.h"
#include "text/text.h"

typedef struct Statistics {
    Tally totals;
    const char *unit;
    const char *suffix; /* of each figure */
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
        return true;
    }
    buffer_add(text, statistics->suffix);
    return true;
}

static Tally totals_of(const PanelPlan *plan, size_t measure)
{
    Tally totals = EMPTY_TALLY;
    for (size_t i = 0; i < plan->track_count; i++) {
        tally_merge(&totals, &plan->tracks[i]->totals[measure]);
    }
    return totals;
}

/* With {mean}, {min} and {max} filled in. A measure without a title has its column's label. */
static const char *title_of(const PanelPlan *plan, size_t measure, const char *suffix)
{
    const ChartSpec *spec = plan->collection->spec;
    Tally totals = totals_of(plan, measure);
    WeightedSum weighted = plan->collection->weighted[measure];
    if (weighted.weight > 0) {
        totals.sum = weighted.sum / weighted.weight * totals.count;
    }
    const PrColumn *column = spec_measure_column(spec, measure);
    Statistics statistics = {
        totals, column->type == PR_BOOL ? "ratio" : measure_unit(spec, measure, plan->tracks[0]),
        suffix};
    const char *title = NULL;
    PrError unused;
    template_expand(spec->measures[measure].title, fill_statistic, &statistics, &title, &unused);
    return title != NULL ? intern_string(title) : column_label(column);
}

static void note_summed_title(Panel *panel, const PanelPlan *plan, size_t measure, PrArena *arena)
{
    SummedTitle title = {title_of(plan, measure, ""), title_of(plan, measure, " overall")};
    if (!text_equal(title.text, title.overall)) {
        panel->summed_titles =
            arena_append(arena, panel->summed_titles, panel->summed_title_count, sizeof title);
        panel->summed_titles[panel->summed_title_count++] = title;
    }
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
    return join(facet, names_measure ? title_of(plan, plan->first_measure, "") : NULL);
}

static const char *color_label(const ChartSpec *spec, const Track *track)
{
    if (spec->color.count == 0) {
        return NULL;
    }
    return key_label(spec, &spec->color, track->keys + spec->split.count + spec->facet.count);
}

static const Mark *mark_of(const ChartSpec *spec, size_t measure)
{
    const Mark *mark = spec->measures[measure].mark;
    bool is_flag = spec_measure_column(spec, measure)->type == PR_BOOL;
    return mark->for_flags != NULL && is_flag && spec->has_panel_each ? mark->for_flags : mark;
}

/* The measures of a panel that share an axis. */
typedef struct AxisContent {
    size_t first;
    size_t count;
    Tally totals;
    bool are_whole;
    bool are_thin;
} AxisContent;

static AxisContent axis_content(const PanelPlan *plan, bool is_second)
{
    const ChartSpec *spec = plan->collection->spec;
    AxisContent content = {.totals = EMPTY_TALLY, .are_whole = true, .are_thin = true};
    for (size_t m = plan->first_measure; m < plan->first_measure + plan->measure_count; m++) {
        const Measure *measure = &spec->measures[m];
        if (measure->is_on_second_axis == is_second) {
            Tally own = totals_of(plan, m);
            tally_merge(&content.totals, &own);
            content.first = content.count++ == 0 ? m : content.first;
            content.are_whole &=
                spec_measure_column(spec, m)->type == PR_INT && measure->factor == 1;
            content.are_thin &= measure->mark->is_thin;
        }
    }
    return content;
}

/* Keeps a steady series from filling its panel with noise. */
static void widen(Axis *axis, Tally totals, double least_range)
{
    double middle = totals.min / 2 + totals.max / 2;
    double least = least_range * fabs(middle);
    if (totals.max - totals.min < least && isnan(axis->min) && isnan(axis->max)) {
        axis->min = middle - least / 2;
        axis->max = middle + least / 2;
    }
}

static Axis y_axis(const PanelPlan *plan, bool is_second, bool has_title)
{
    const ChartSpec *spec = plan->collection->spec;
    const Reduction *reduction = spec->reduction;
    AxisContent content = axis_content(plan, is_second);
    Axis axis = {.label = is_second ? plan->y2_label : plan->y_label,
                 .unit = measure_unit(spec, content.first, plan->tracks[0]),
                 .log = options_flag(spec->options, is_second ? "log_y2" : "log_y"),
                 .whole = content.are_whole};
    if (reduction->x_role == X_MEASURED) {
        axis.label = axis.label != NULL ? axis.label : reduction->y_label;
        axis.unit = intern_string(reduction->y_unit);
        axis.whole = axis.unit == NULL;
    }
    bool is_unnamed = !has_title && options_text(spec->options, "title") != NULL;
    if (axis.label == NULL && content.count == 1 && plan->measure_count > 1) {
        axis.label = title_of(plan, content.first, "");
    } else if (axis.label == NULL && content.count == 1 && is_unnamed) {
        axis.label = column_label(spec_measure_column(spec, content.first));
    }
    axis.min = option_in_unit(spec->options, is_second ? "y2_min" : "min", axis.unit);
    axis.max = option_in_unit(spec->options, is_second ? "y2_max" : "max", axis.unit);
    if (content.are_thin && reduction->x_role != X_MEASURED) {
        widen(&axis, content.totals, options_number(spec->options, "least_range"));
    }
    return axis;
}

static const PrEntity *entities_of(const Collection *collection, const Track *track, PrArena *arena)
{
    const ChartSpec *spec = collection->spec;
    size_t count = spec->facet.count + spec->color.count;
    PrEntity *entities = arena_allocate(arena, count + 1, sizeof *entities);
    for (size_t i = 0; i < count; i++) {
        size_t key = spec->split.count + i;
        const PrColumn *column = &spec->schema.columns[collection->keys.items[key]];
        PrBuffer name = {0};
        value_append_exact(&name, column->type, track->keys[key], spec->zone);
        entities[i] = (PrEntity){column->name, buffer_intern(&name)};
    }
    return entities;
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

static void add_strand(Panel *layer, Strand strand, const char *measure_name, PrArena *arena)
{
    const ChartSpec *spec = strand.collection->spec;
    const Measure *measure = &spec->measures[strand.measure];
    Series series = {.name = join(color_label(spec, strand.track), measure_name),
                     .dots = is_dotted(spec, strand.track),
                     .has_error_bars = spec->has_error_bars && strand.measure == 0,
                     .about = entities_of(strand.collection, strand.track, arena)};
    const Reduction *reduction =
        layer->mark == measure->mark ? measure->reduction : reduction_of(STATISTIC_FLAGS);
    reduction->make(&series, &strand, arena);
    add_series(layer, &series, arena);
    Series guide = {.name = series.name, .about = series.about};
    if (spec->guide != PR_NOT_FOUND && strand.measure == 0 && mark_is_line(layer->mark) &&
        series_make_guide(&guide, &strand, arena)) {
        add_series(layer, &guide, arena);
    }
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

/* Lines that lie over stacked bars or areas are no part of the stack. */
static Panel start_layer(const PanelPlan *plan, size_t measure, const char *title)
{
    const ChartSpec *spec = plan->collection->spec;
    const Mark *mark = mark_of(spec, measure);
    bool is_second = spec->measures[measure].is_on_second_axis;
    return (Panel){.mark = mark,
                   .y = y_axis(plan, is_second, title != NULL),
                   .markers = options_flag(spec->options, "markers"),
                   .step = options_flag(spec->options, "step"),
                   .stacked = options_flag(spec->options, "stacked") && mark->is_from_zero,
                   .horizontal = options_flag(spec->options, "horizontal"),
                   .is_on_second_axis = is_second};
}

/* The layer with the measure's mark and axis, which may be new. */
static Panel *find_layer(Panel *panel, const PanelPlan *plan, size_t measure, PrArena *arena)
{
    const ChartSpec *spec = plan->collection->spec;
    Panel *layer = panel;
    while (layer->mark != mark_of(spec, measure) ||
           layer->is_on_second_axis != spec->measures[measure].is_on_second_axis) {
        if (layer->overlay == NULL) {
            layer->overlay = arena_allocate(arena, 1, sizeof *layer);
            *layer->overlay = start_layer(plan, measure, panel->title);
        }
        layer = layer->overlay;
    }
    return layer;
}

bool panel_make(Panel *panel, const PanelPlan *plan, PrArena *arena)
{
    const ChartSpec *spec = plan->collection->spec;
    const char *title = panel_title(plan);
    *panel = start_layer(plan, plan->first_measure, title);
    panel->title = title;
    bool has_values = false;
    for (size_t m = plan->first_measure; m < plan->first_measure + plan->measure_count; m++) {
        const char *name = spec->has_panel_each ? NULL : title_of(plan, m, "");
        note_summed_title(panel, plan, m, arena);
        for (size_t t = 0; t < plan->track_count; t++) {
            if (plan->tracks[t]->totals[m].count > 0) {
                Strand strand = {plan->collection, plan->tracks[t], m, plan->cell_width,
                                 plan->bins};
                add_strand(find_layer(panel, plan, m, arena), strand, name, arena);
                has_values = true;
            }
        }
    }
    if (!panel->mark->has_lanes) {
        rules_place(spec->options, "threshold", &panel->y, spec->zone, arena, &panel->thresholds,
                    &panel->threshold_count);
    }
    annotations_add(panel, plan, arena);
    name_states(panel, plan->tracks[0]->split, arena);
    return has_values;
}
