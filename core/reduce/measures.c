#include "reduce/measures.h"

#include "base/intern.h"
#include "reduce/column_item.h"
#include "table/unit.h"
#include "table/value.h"
#include "text/text.h"

enum { MOST_IMPLIED_MEASURES = 24 };

const Mark *mark_find(const Mark *const *marks, const char *name, PrError *error)
{
    Suggestion suggestion = {.typed = name};
    for (; *marks != NULL; marks++) {
        if (text_equal((*marks)->name, name)) {
            return *marks;
        }
        suggest_offer(&suggestion, (*marks)->name);
    }
    error_set(error, "'%s' is no type of chart%s", name, suggest_hint(&suggestion));
    return NULL;
}

double conversion_factor(const char *from, const char *to)
{
    UnitMeaning source = unit_meaning(from);
    UnitMeaning target = unit_meaning(to);
    if (text_equal(from, to) || from == to) {
        return 1;
    }
    bool is_alike = source.family == target.family && source.family != UNIT_PLAIN;
    return is_alike ? source.in_base / target.in_base : (double)NAN;
}

static bool is_given(const ChartSpec *spec, const char *key)
{
    return options_text(spec->options, key) != NULL;
}

/* `unit` says what the columns of `y` hold, whatever they say themselves. */
static void add_measure(ChartSpec *spec, Measure measure)
{
    bool is_relabelled = !measure.is_on_second_axis && is_given(spec, "unit");
    measure.unit = is_relabelled ? intern_string(options_text(spec->options, "unit"))
                                 : spec->schema.columns[measure.column].unit;
    measure.factor = 1;
    spec->measures = mem_append(spec->measures, spec->measure_count, sizeof measure);
    spec->measures[spec->measure_count++] = measure;
}

static bool is_listed_in_y2(const ChartSpec *spec, const PrColumn *column)
{
    size_t count = 0;
    const char *const *items = options_list(spec->options, "y2", &count);
    for (size_t i = 0; i < count; i++) {
        if (text_equal(column_item_parse(items[i], &spec->schema).name, column->name)) {
            return true;
        }
    }
    return false;
}

static void add_numeric_columns(ChartSpec *spec)
{
    for (size_t i = 0; i < spec->schema.count; i++) {
        const PrColumn *column = &spec->schema.columns[i];
        if (!type_is_number(column->type) || column->role != PR_ROLE_VALUE || spec_uses(spec, i) ||
            is_listed_in_y2(spec, column)) {
            continue;
        }
        if (spec->measure_count < MOST_IMPLIED_MEASURES) {
            add_measure(spec, (Measure){.column = i, .mark = spec->mark});
        } else {
            spec->measures_left_out++;
        }
    }
}

/* `model` has the mark and the axis. */
static bool add_listed(ChartSpec *spec, const char *key, Measure model, PrError *error)
{
    size_t count = 0;
    const char *const *items = options_list(spec->options, key, &count);
    for (size_t i = 0; i < count; i++) {
        ColumnItem item = column_item_parse(items[i], &spec->schema);
        model.title = item.prefix;
        if (text_equal(items[i], "*") && !model.is_on_second_axis) {
            add_numeric_columns(spec);
        } else if (schema_require(&spec->schema, item.name, &model.column, error)) {
            if (spec->reduction->holding != HOLD_STATES &&
                !spec_require_number(spec, model.column, error)) {
                return spec_locate(spec, key, error);
            }
            add_measure(spec, model);
        } else if (!spec->is_optional) {
            return spec_locate(spec, key, error);
        }
    }
    return true;
}

/* Bars and areas of two axes would hide one another, so the second axis has lines. */
static bool add_measures(ChartSpec *spec, PrError *error)
{
    const char *key = spec->reduction->x_role == X_MEASURED && is_given(spec, "x") ? "x" : "y";
    if (!add_listed(spec, key, (Measure){.mark = spec->mark}, error)) {
        return false;
    }
    if (!is_given(spec, key)) {
        add_numeric_columns(spec);
    }
    if (spec->measure_count == 0) {
        error_set(error, "the table has no numeric column to draw");
        return spec->is_optional || spec_locate(spec, key, error);
    }
    const Mark *second = spec->mark->is_thin ? spec->mark : mark_find(spec->marks, "line", error);
    return add_listed(spec, "y2", (Measure){.mark = second, .is_on_second_axis = true}, error);
}

static bool apply_type(ChartSpec *spec, const char *item, PrError *error)
{
    ColumnItem pair = column_item_parse(item, &(Schema){0});
    if (pair.prefix == NULL) {
        return error_set(error, "'types' takes items such as 'power: line', not '%s'", item);
    }
    const Mark *mark = mark_find(spec->marks, pair.name, error);
    if (mark == NULL) {
        return false;
    }
    if (!mark->can_mix) {
        return error_set(error, "the type %s cannot be mixed with others", mark->name);
    }
    bool found = spec->is_optional;
    for (size_t i = 0; i < spec->measure_count; i++) {
        if (text_equal(spec_measure_column(spec, i)->name, pair.prefix)) {
            spec->measures[i].mark = mark;
            found = true;
        }
    }
    return found || error_set(error, "'%s' is not among the columns of 'y' and 'y2'", pair.prefix);
}

static bool apply_types(ChartSpec *spec, PrError *error)
{
    size_t count = 0;
    const char *const *items = options_list(spec->options, "types", &count);
    for (size_t i = 0; i < count; i++) {
        if (!apply_type(spec, items[i], error)) {
            return spec_locate(spec, "types", error);
        }
    }
    return true;
}

static bool wants_panel_each(const ChartSpec *spec)
{
    if (spec->mark->has_lanes) {
        return spec->color.count > 0 || spec->measure_count == 1;
    }
    if (is_given(spec, "panels") || is_given(spec, "y2") || is_given(spec, "types")) {
        return options_flag(spec->options, "panels") || spec->measure_count == 1;
    }
    bool differ = spec->color.count > 0 || spec->measure_count == 1;
    for (size_t i = 0; i < spec->measure_count; i++) {
        const PrColumn *column = spec_measure_column(spec, i);
        differ = differ || column->unit != spec_measure_column(spec, 0)->unit ||
                 (column->type == PR_BOOL && spec->mark->for_flags != NULL);
    }
    return differ;
}

/* The measure whose unit the axis has. */
static const Measure *first_on_axis(const ChartSpec *spec, bool is_second)
{
    const Measure *measure = spec->measures;
    while (measure->is_on_second_axis != is_second) {
        measure++;
    }
    return measure;
}

/* One that cannot be converted to the unit of its axis, or NULL. */
static const Measure *find_misfit(const ChartSpec *spec)
{
    for (const Measure *own = spec->measures; own < spec->measures + spec->measure_count; own++) {
        if (isnan(
                conversion_factor(own->unit, first_on_axis(spec, own->is_on_second_axis)->unit))) {
            return own;
        }
    }
    return NULL;
}

static void convert_to_axes(ChartSpec *spec)
{
    for (Measure *own = spec->measures; own < spec->measures + spec->measure_count; own++) {
        const char *unit = first_on_axis(spec, own->is_on_second_axis)->unit;
        own->factor = conversion_factor(own->unit, unit);
        own->unit = unit;
    }
}

/* Lines of a second kind of unit get the second axis; failing that, each column gets a panel. */
static void part_unlike_units(ChartSpec *spec)
{
    bool can_part = true;
    for (Measure *own = spec->measures; own < spec->measures + spec->measure_count; own++) {
        own->is_on_second_axis = isnan(conversion_factor(own->unit, spec->measures[0].unit));
        can_part = can_part && (!own->is_on_second_axis || own->mark->is_thin);
    }
    spec->has_panel_each = !can_part || find_misfit(spec) != NULL;
    for (size_t i = 0; spec->has_panel_each && i < spec->measure_count; i++) {
        spec->measures[i].is_on_second_axis = false;
    }
}

static bool refuse_misfit(const ChartSpec *spec, const Measure *misfit, PrError *error)
{
    const Measure *first = first_on_axis(spec, misfit->is_on_second_axis);
    error_set(
        error, "'%s' (%s) and '%s' (%s) cannot share an axis; draw them in separate charts",
        spec->schema.columns[first->column].name, first->unit != NULL ? first->unit : "no unit",
        spec->schema.columns[misfit->column].name, misfit->unit != NULL ? misfit->unit : "no unit");
    return spec_locate(spec, misfit->is_on_second_axis ? "y2" : "y", error);
}

/* Values that lie along x share that axis even in panels of their own. States have no unit. */
static bool settle_units(ChartSpec *spec, PrError *error)
{
    bool shares_x = spec->reduction->x_role == X_MEASURED;
    if ((spec->has_panel_each && !shares_x) || spec->reduction->holding == HOLD_STATES) {
        return true;
    }
    const Measure *misfit = find_misfit(spec);
    if (misfit != NULL && (shares_x || is_given(spec, "y2"))) {
        return refuse_misfit(spec, misfit, error);
    }
    if (misfit != NULL) {
        part_unlike_units(spec);
    }
    if (shares_x || !spec->has_panel_each) {
        convert_to_axes(spec);
    }
    return true;
}

/* Flags need no names, and so can be folded as numbers are. Only tallies hold an error. */
static void choose_reductions(ChartSpec *spec)
{
    bool are_flags = spec->reduction->holding == HOLD_STATES;
    for (size_t i = 0; i < spec->measure_count; i++) {
        are_flags = are_flags && spec_measure_column(spec, i)->type == PR_BOOL;
    }
    spec->reduction = are_flags ? reduction_of(STATISTIC_FLAGS) : spec->reduction;
    for (size_t i = 0; i < spec->measure_count; i++) {
        Measure *measure = &spec->measures[i];
        measure->reduction = are_flags ? spec->reduction : reduction_of(measure->mark->statistic);
        if (i == 0 && spec->has_error_bars && measure->reduction->holding == HOLD_SPECKS) {
            measure->reduction = reduction_of(STATISTIC_MEANS);
        }
    }
}

static bool check_fills(const ChartSpec *spec, PrError *error)
{
    const Measure *filled = NULL;
    for (const Measure *own = spec->measures; own < spec->measures + spec->measure_count; own++) {
        if (own->mark->is_thin || own->mark->is_continuous) {
            continue;
        }
        if (filled != NULL && filled->is_on_second_axis != own->is_on_second_axis) {
            error_set(error, "bars on both axes would hide one another");
            return spec_locate(spec, "types", error);
        }
        filled = own;
    }
    return true;
}

bool measures_bind(ChartSpec *spec, PrError *error)
{
    if (!add_measures(spec, error) || !apply_types(spec, error)) {
        return false;
    }
    spec->has_panel_each = wants_panel_each(spec);
    bool ok = settle_units(spec, error) && check_fills(spec, error);
    choose_reductions(spec);
    return ok;
}
