#include "reduce/spec.h"

#include "base/memory.h"
#include "plan/template.h"
#include "reduce/column_item.h"
#include "reduce/position.h"
#include "table/value.h"
#include "text/text.h"

enum { MOST_IMPLIED_MEASURES = 24 };

const PrOption CHART_OPTIONS[] = {
    {.name = "type", .fallback = "line"},
    {.name = "title"},
    {.name = "note"},
    {.name = "x", .type = PR_OPTION_LIST},
    {.name = "y", .type = PR_OPTION_LIST},
    {.name = "color", .type = PR_OPTION_LIST},
    {.name = "colors", .type = PR_OPTION_LIST},
    {.name = "panels", .type = PR_OPTION_FLAG},
    {.name = "facet", .type = PR_OPTION_LIST},
    {.name = "split", .type = PR_OPTION_LIST},
    {.name = "columns", .type = PR_OPTION_INTEGER, .min = 1, .max = 12},
    {.name = "share_y", .type = PR_OPTION_FLAG},
    {.name = "size", .fallback = "full", .choices = "full, half"},
    {.name = "height", .type = PR_OPTION_INTEGER, .min = 40, .max = 4000},
    {.name = "markers", .type = PR_OPTION_FLAG},
    {.name = "step", .type = PR_OPTION_FLAG},
    {.name = "stacked", .type = PR_OPTION_FLAG},
    {.name = "horizontal", .type = PR_OPTION_FLAG},
    {.name = "log_x", .type = PR_OPTION_FLAG},
    {.name = "log_y", .type = PR_OPTION_FLAG},
    {.name = "band", .type = PR_OPTION_LIST},
    {.name = "guide"},
    {.name = "dots", .type = PR_OPTION_LIST},
    {.name = "min"},
    {.name = "max"},
    {.name = "least_range", .type = PR_OPTION_NUMBER, .min = 0, .max = 2},
    {.name = "x_label"},
    {.name = "y_label"},
    {.name = "unit"},
    {.name = "unit_column"},
    {.name = "threshold", .type = PR_OPTION_LINES},
    {.name = "annotation", .type = PR_OPTION_LINES},
    {.name = "annotate"},
    {.name = "hover", .type = PR_OPTION_LIST},
    {.name = "bins", .type = PR_OPTION_INTEGER, .min = 1, .max = 1000},
    {.name = "span"},
    {.name = "gap"},
    {.name = "min_series", .type = PR_OPTION_INTEGER, .min = 0, .max = 1e6},
    {0},
};

static bool locate(const ChartSpec *spec, const char *key, PrError *error)
{
    return error_locate(error, options_place(spec->options, key));
}

static bool check_quantity(const ChartSpec *spec, const char *key, PrError *error)
{
    const char *text = options_text(spec->options, key);
    Quantity quantity;
    return text == NULL || (text_equal(key, "gap") && text_equal(text, "never")) ||
           quantity_parse(pr_text_of(text), &quantity) ||
           error_at(error, options_place(spec->options, key),
                    "'%s' takes a number, with a unit if you like, not '%s'", key, text);
}

static const Mark *find_mark(const Mark *const *marks, const char *name, PrError *error)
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

bool spec_read(ChartSpec *spec, const Mark *const *marks, PrError *error)
{
    spec->mark = find_mark(marks, options_text(spec->options, "type"), error);
    if (spec->mark == NULL) {
        return locate(spec, "type", error);
    }
    spec->reduction = reduction_of(spec->mark->statistic);
    spec->is_optional = options_flag(spec->options, "optional");
    size_t band_count = 0;
    options_list(spec->options, "band", &band_count);
    if (band_count != 0 && band_count != 2) {
        error_set(error, "'band' takes two columns: the low one and the high one");
        return locate(spec, "band", error);
    }
    return check_quantity(spec, "min", error) && check_quantity(spec, "max", error) &&
           check_quantity(spec, "span", error) && check_quantity(spec, "gap", error) &&
           rules_check(spec->options, "threshold", &(Axis){.kind = AXIS_NUMBER}, spec->zone, error);
}

void spec_release(ChartSpec *spec)
{
    schema_release(&spec->schema);
    free(spec->xs.items);
    free(spec->measures);
    free(spec->split.items);
    free(spec->facet.items);
    free(spec->color.items);
    free(spec->hover.items);
    free(spec->band.items);
}

const PrColumn *spec_measure_column(const ChartSpec *spec, size_t measure)
{
    return &spec->schema.columns[spec->measures[measure].column];
}

AxisKind spec_axis_kind(const ChartSpec *spec, size_t column)
{
    const PrColumn *x = &spec->schema.columns[column];
    XRole role = spec->reduction->x_role;
    bool is_label = x->type == PR_INT && x->role == PR_ROLE_KEY && role == X_LABEL &&
                    options_text(spec->options, "span") == NULL;
    if (x->type == PR_TEXT || x->type == PR_BOOL || is_label || role == X_GROUP) {
        return AXIS_CATEGORY;
    }
    return x->type == PR_TIME ? AXIS_TIME : AXIS_NUMBER;
}

static void list_add(ColumnList *list, size_t column)
{
    list->items = mem_append(list->items, list->count, sizeof column);
    list->items[list->count++] = column;
}

static bool list_has(const ColumnList *list, size_t column)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] == column) {
            return true;
        }
    }
    return false;
}

static bool is_in_use(const ChartSpec *spec, size_t column)
{
    return list_has(&spec->xs, column) || list_has(&spec->split, column) ||
           list_has(&spec->facet, column) || list_has(&spec->color, column) ||
           list_has(&spec->band, column) || column == spec->guide;
}

static void add_key_columns(const ChartSpec *spec, ColumnList *list)
{
    for (size_t i = 0; i < spec->schema.count; i++) {
        const PrColumn *column = &spec->schema.columns[i];
        if (column->role == PR_ROLE_KEY && column->type != PR_TIME && !is_in_use(spec, i)) {
            list_add(list, i);
        }
    }
}

static bool bind_list(ChartSpec *spec, const char *key, ColumnList *list, PrError *error)
{
    size_t count = 0;
    const char *const *names = options_list(spec->options, key, &count);
    for (size_t i = 0; i < count; i++) {
        size_t column = 0;
        if (text_equal(names[i], "*")) {
            add_key_columns(spec, list);
        } else if (schema_require(&spec->schema, names[i], &column, error)) {
            list_add(list, column);
        } else if (!spec->is_optional || list != &spec->hover) {
            return locate(spec, key, error);
        }
    }
    return true;
}

static bool bind_one(const ChartSpec *spec, const char *key, size_t *column, PrError *error)
{
    const char *name = options_text(spec->options, key);
    *column = PR_NOT_FOUND;
    return name == NULL || schema_require(&spec->schema, name, column, error) ||
           locate(spec, key, error);
}

static size_t implied_x(const ChartSpec *spec)
{
    size_t time = schema_time_column(&spec->schema);
    bool takes_text = time == PR_NOT_FOUND && spec->reduction->x_role == X_LABEL;
    for (size_t i = 0; takes_text && i < spec->schema.count; i++) {
        if (spec->schema.columns[i].type == PR_TEXT) {
            return i;
        }
    }
    return time;
}

static bool bind_x(ChartSpec *spec, PrError *error)
{
    size_t count = 0;
    const char *const *names = options_list(spec->options, "x", &count);
    XRole role = spec->reduction->x_role;
    if (role == X_MEASURED || (role == X_GROUP && count == 0)) {
        return true;
    }
    size_t column = count == 0 ? implied_x(spec) : PR_NOT_FOUND;
    if (column != PR_NOT_FOUND) {
        list_add(&spec->xs, column);
    } else if (count == 0) {
        schema_require(&spec->schema, "time", &column, error);
        error_set(error, "%s. Without a time column, 'x' must be given", error->message);
        error_mark(error, PR_ERROR_UNKNOWN_COLUMN);
    }
    for (size_t i = 0; i < count; i++) {
        if (schema_require(&spec->schema, names[i], &column, error)) {
            list_add(&spec->xs, column);
        }
    }
    return spec->xs.count > 0 || locate(spec, "x", error);
}

static void add_measure(ChartSpec *spec, Measure measure)
{
    spec->measures = mem_append(spec->measures, spec->measure_count, sizeof measure);
    spec->measures[spec->measure_count++] = measure;
}

static void add_numeric_columns(ChartSpec *spec)
{
    for (size_t i = 0; i < spec->schema.count; i++) {
        const PrColumn *column = &spec->schema.columns[i];
        if (!type_is_number(column->type) || column->role != PR_ROLE_VALUE || is_in_use(spec, i)) {
            continue;
        }
        if (spec->measure_count < MOST_IMPLIED_MEASURES) {
            add_measure(spec, (Measure){.column = i});
        } else {
            spec->measures_left_out++;
        }
    }
}

static bool require_number(const ChartSpec *spec, size_t index, PrError *error)
{
    const PrColumn *column = &spec->schema.columns[index];
    return type_is_number(column->type) ||
           error_set(error, "'%s' holds %s, but a %s chart needs numbers here", column->name,
                     type_name(column->type), spec->mark->name);
}

static bool bind_measures(ChartSpec *spec, PrError *error)
{
    bool counts_x =
        spec->reduction->x_role == X_MEASURED && options_text(spec->options, "x") != NULL;
    const char *key = counts_x ? "x" : "y";
    size_t count = 0;
    const char *const *items = options_list(spec->options, key, &count);
    for (size_t i = 0; i < count; i++) {
        ColumnItem item = column_item_parse(items[i], &spec->schema);
        Measure measure = {.title = item.prefix};
        if (text_equal(items[i], "*")) {
            add_numeric_columns(spec);
        } else if (schema_require(&spec->schema, item.name, &measure.column, error)) {
            if (spec->reduction->holding != HOLD_STATES &&
                !require_number(spec, measure.column, error)) {
                return locate(spec, key, error);
            }
            add_measure(spec, measure);
        } else if (!spec->is_optional) {
            return locate(spec, key, error);
        }
    }
    if (count == 0) {
        add_numeric_columns(spec);
    }
    if (spec->measure_count == 0 && !spec->is_optional) {
        error_set(error, "the table has no numeric column to draw");
        return locate(spec, key, error);
    }
    return true;
}

static bool check_companions(const ChartSpec *spec, PrError *error)
{
    for (size_t i = 0; i < spec->band.count; i++) {
        if (!require_number(spec, spec->band.items[i], error)) {
            return locate(spec, "band", error);
        }
    }
    return spec->guide == PR_NOT_FOUND || require_number(spec, spec->guide, error) ||
           locate(spec, "guide", error);
}

static bool wants_panel_each(const ChartSpec *spec)
{
    if (spec->mark->has_lanes) {
        return spec->color.count > 0 || spec->measure_count == 1;
    }
    if (options_text(spec->options, "panels") != NULL) {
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

/* Flags need no names, and so can be folded as numbers are. */
static void prefer_flags(ChartSpec *spec)
{
    bool are_flags = spec->reduction->holding == HOLD_STATES;
    for (size_t i = 0; i < spec->measure_count; i++) {
        are_flags = are_flags && spec_measure_column(spec, i)->type == PR_BOOL;
    }
    spec->reduction = are_flags ? reduction_of(STATISTIC_FLAGS) : spec->reduction;
}

static bool check_template(const ChartSpec *spec, const char *key, PrError *error)
{
    Schema named = {0};
    for (size_t i = 0; i < spec->split.count; i++) {
        schema_add(&named, &spec->schema.columns[spec->split.items[i]]);
    }
    const char *unused = NULL;
    bool ok = template_expand(options_text(spec->options, key), template_fill_row,
                              &(TemplateRow){.schema = &named}, &unused, error);
    schema_release(&named);
    if (!ok) {
        error_set(error, "a chart's %s can only hold the columns of its 'split': %s", key,
                  error->message);
        error_mark(error, PR_ERROR_UNKNOWN_COLUMN);
    }
    return ok || locate(spec, key, error);
}

static bool check_annotations(const ChartSpec *spec, PrError *error)
{
    Axis axis = {.kind =
                     spec->xs.count == 1 ? spec_axis_kind(spec, spec->xs.items[0]) : AXIS_CATEGORY};
    return rules_check(spec->options, "annotation", &axis, spec->zone, error);
}

bool spec_bind(ChartSpec *spec, const Schema *schema, PrError *error)
{
    schema_add_all(&spec->schema, schema);
    bool ok = bind_one(spec, "guide", &spec->guide, error) && bind_x(spec, error) &&
              bind_list(spec, "split", &spec->split, error) &&
              bind_list(spec, "facet", &spec->facet, error) &&
              bind_list(spec, "color", &spec->color, error) &&
              bind_list(spec, "band", &spec->band, error) &&
              bind_list(spec, "hover", &spec->hover, error) &&
              bind_one(spec, "annotate", &spec->annotate, error) &&
              bind_one(spec, "unit_column", &spec->unit_column, error) &&
              bind_measures(spec, error) && check_companions(spec, error) &&
              check_annotations(spec, error) && check_template(spec, "title", error) &&
              check_template(spec, "note", error) && check_template(spec, "y_label", error);
    prefer_flags(spec);
    spec->has_panel_each = ok && wants_panel_each(spec);
    return ok;
}
