#include "reduce/spec.h"

#include "base/intern.h"
#include "base/memory.h"
#include "plan/template.h"
#include "reduce/measures.h"
#include "reduce/position.h"
#include "table/value.h"
#include "text/text.h"

const PrOption CHART_OPTIONS[] = {
    {.name = "type", .fallback = "line"},
    {.name = "title"},
    {.name = "note"},
    {.name = "x", .type = PR_OPTION_LIST},
    {.name = "y", .type = PR_OPTION_LIST},
    {.name = "y2", .type = PR_OPTION_LIST},
    {.name = "types", .type = PR_OPTION_LIST},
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
    {.name = "log_y2", .type = PR_OPTION_FLAG},
    {.name = "error", .type = PR_OPTION_LIST},
    {.name = "band", .type = PR_OPTION_LIST},
    {.name = "guide"},
    {.name = "weight"},
    {.name = "dots", .type = PR_OPTION_LIST},
    {.name = "min"},
    {.name = "max"},
    {.name = "least_range", .type = PR_OPTION_NUMBER, .min = 0, .max = 2},
    {.name = "x_label"},
    {.name = "y_label"},
    {.name = "y2_min"},
    {.name = "y2_max"},
    {.name = "y2_label"},
    {.name = "unit"},
    {.name = "unit_column"},
    {.name = "threshold", .type = PR_OPTION_LINES},
    {.name = "annotation", .type = PR_OPTION_LINES},
    {.name = "annotate"},
    {.name = "hover", .type = PR_OPTION_LIST},
    {.name = "bins", .type = PR_OPTION_INTEGER, .min = 1, .max = 1000},
    {.name = "span"},
    {.name = "gap"},
    {.name = "combine", .choices = "sum, mean, min, max"},
    {.name = "most", .type = PR_OPTION_INTEGER, .min = 1, .max = 50000},
    {.name = "brief", .type = PR_OPTION_FLAG},
    {.name = "min_series", .type = PR_OPTION_INTEGER, .min = 0, .max = 1e6},
    {0},
};

bool spec_locate(const ChartSpec *spec, const char *key, PrError *error)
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

/* Fails if `key` is given though `is_allowed` is false. */
static bool check_allowed(const ChartSpec *spec, const char *key, bool is_allowed,
                          const char *where, PrError *error)
{
    return is_allowed || options_text(spec->options, key) == NULL ||
           error_at(error, options_place(spec->options, key), "'%s' cannot be used with %s", key,
                    where);
}

static bool check_combinations(const ChartSpec *spec, PrError *error)
{
    const char *type = intern_format("'type = %s'", spec->mark->name);
    bool is_upright = !options_flag(spec->options, "horizontal");
    bool is_one_set = options_text(spec->options, "facet") == NULL &&
                      options_text(spec->options, "split") == NULL &&
                      options_text(spec->options, "unit_column") == NULL;
    return check_allowed(spec, "y2", spec->mark->can_mix, type, error) &&
           check_allowed(spec, "weight", is_one_set, "'facet', 'split' or 'unit_column'", error) &&
           check_allowed(spec, "types", spec->mark->can_mix, type, error) &&
           check_allowed(spec, "error", spec->mark->can_mix, type, error) &&
           check_allowed(spec, "y2", is_upright, "'horizontal'", error) &&
           check_allowed(spec, "types", is_upright, "'horizontal'", error) &&
           check_allowed(spec, "y2", !options_flag(spec->options, "panels"), "'panels'", error) &&
           check_allowed(spec, "error", !options_flag(spec->options, "stacked"), "'stacked'",
                         error) &&
           check_allowed(spec, "band", !spec->has_error_bars, "'error'", error);
}

static const char *band_key(const ChartSpec *spec)
{
    return spec->has_error_bars ? "error" : "band";
}

static bool check_band(const ChartSpec *spec, PrError *error)
{
    size_t count = 0;
    options_list(spec->options, band_key(spec), &count);
    return count == 0 || count == 2 || (count == 1 && spec->has_error_bars) ||
           error_at(error, options_place(spec->options, band_key(spec)),
                    "'%s' takes %stwo columns: the low one and the high one", band_key(spec),
                    spec->has_error_bars ? "one column, or " : "");
}

bool spec_read(ChartSpec *spec, PrError *error)
{
    static const char *const QUANTITIES[] = {"min", "max", "y2_min", "y2_max", "span", "gap"};
    spec->mark = mark_find(spec->marks, options_text(spec->options, "type"), error);
    if (spec->mark == NULL) {
        return spec_locate(spec, "type", error);
    }
    spec->reduction = reduction_of(spec->mark->statistic);
    spec->is_optional = options_flag(spec->options, "optional");
    spec->has_error_bars = options_text(spec->options, "error") != NULL;
    bool ok = check_band(spec, error) && check_combinations(spec, error);
    for (size_t i = 0; ok && i < PR_COUNT(QUANTITIES); i++) {
        ok = check_quantity(spec, QUANTITIES[i], error);
    }
    return ok &&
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

double spec_companion_factor(const ChartSpec *spec, size_t column)
{
    const char *from = spec->schema.columns[column].unit;
    const char *to = spec->measure_count > 0 ? spec_measure_column(spec, 0)->unit : NULL;
    return from != NULL && to != NULL ? conversion_factor(from, to) : 1;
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

bool spec_uses(const ChartSpec *spec, size_t column)
{
    return list_has(&spec->xs, column) || list_has(&spec->split, column) ||
           list_has(&spec->facet, column) || list_has(&spec->color, column) ||
           list_has(&spec->band, column) || column == spec->guide || column == spec->weight;
}

static void add_key_columns(const ChartSpec *spec, ColumnList *list)
{
    for (size_t i = 0; i < spec->schema.count; i++) {
        const PrColumn *column = &spec->schema.columns[i];
        if (column->role == PR_ROLE_KEY && column->type != PR_TIME && !spec_uses(spec, i)) {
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
            return spec_locate(spec, key, error);
        }
    }
    return true;
}

static bool bind_one(const ChartSpec *spec, const char *key, size_t *column, PrError *error)
{
    const char *name = options_text(spec->options, key);
    *column = PR_NOT_FOUND;
    return name == NULL || schema_require(&spec->schema, name, column, error) ||
           spec_locate(spec, key, error);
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
    return spec->xs.count > 0 || spec_locate(spec, "x", error);
}

bool spec_require_number(const ChartSpec *spec, size_t column, PrError *error)
{
    const PrColumn *own = &spec->schema.columns[column];
    return type_is_number(own->type) ||
           error_set(error, "'%s' holds %s, but a chart of type %s needs numbers here", own->name,
                     type_name(own->type), spec->mark->name);
}

/* A companion is drawn on the axis of the first measure. Without a unit, it has that one's. */
static bool check_companion(const ChartSpec *spec, const char *key, size_t column, PrError *error)
{
    if (!spec_require_number(spec, column, error)) {
        return spec_locate(spec, key, error);
    }
    return !isnan(spec_companion_factor(spec, column)) ||
           error_at(error, options_place(spec->options, key),
                    "'%s' is in %s, so it cannot go with '%s', which is in %s",
                    spec->schema.columns[column].name, spec->schema.columns[column].unit,
                    spec_measure_column(spec, 0)->name, spec_measure_column(spec, 0)->unit);
}

static bool check_companions(const ChartSpec *spec, PrError *error)
{
    for (size_t i = 0; i < spec->band.count; i++) {
        if (!check_companion(spec, band_key(spec), spec->band.items[i], error)) {
            return false;
        }
    }
    return spec->guide == PR_NOT_FOUND || check_companion(spec, "guide", spec->guide, error);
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
    return ok || spec_locate(spec, key, error);
}

static bool check_annotations(const ChartSpec *spec, PrError *error)
{
    Axis axis = {.kind =
                     spec->xs.count == 1 ? spec_axis_kind(spec, spec->xs.items[0]) : AXIS_CATEGORY};
    return rules_check(spec->options, "annotation", &axis, spec->zone, error);
}

static bool bind_weight(ChartSpec *spec, PrError *error)
{
    return bind_one(spec, "weight", &spec->weight, error) &&
           (spec->weight == PR_NOT_FOUND ||
            type_is_number(spec->schema.columns[spec->weight].type) ||
            error_at(error, options_place(spec->options, "weight"),
                     "'weight' takes a column of numbers"));
}

bool spec_bind(ChartSpec *spec, const Schema *schema, PrError *error)
{
    schema_add_all(&spec->schema, schema);
    return bind_one(spec, "guide", &spec->guide, error) && bind_weight(spec, error) &&
           bind_x(spec, error) && bind_list(spec, "split", &spec->split, error) &&
           bind_list(spec, "facet", &spec->facet, error) &&
           bind_list(spec, "color", &spec->color, error) &&
           bind_list(spec, band_key(spec), &spec->band, error) &&
           bind_list(spec, "hover", &spec->hover, error) &&
           bind_one(spec, "annotate", &spec->annotate, error) &&
           bind_one(spec, "unit_column", &spec->unit_column, error) && measures_bind(spec, error) &&
           check_companions(spec, error) && check_annotations(spec, error) &&
           check_template(spec, "title", error) && check_template(spec, "note", error) &&
           check_template(spec, "y_label", error) && check_template(spec, "y2_label", error);
}
