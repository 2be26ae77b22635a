#include "report/blocks/check_finding.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "plan/template.h"
#include "table/value.h"
#include "text/log.h"
#include "text/text.h"

static const char *const TEMPLATE_KEYS[] = {"message", "advice", "subject", "url"};

PrSeverity check_severity(const Definition *check)
{
    PrSeverity severity = PR_WARNING;
    severity_parse(options_text(&check->options, "severity"), &severity);
    return severity;
}

static bool expand(const CheckWording *wording, const char *key, const PrValue *values,
                   const char **text, PrError *error)
{
    const Options *options = &wording->check->options;
    TemplateRow row = {wording->schema, values, wording->zone, .exact = text_equal(key, "url")};
    bool ok = template_expand(options_text(options, key), template_fill_row, &row, text, error);
    *text = intern_string(*text);
    return ok || error_locate(error, options_place(options, key));
}

bool check_wording_fits(const CheckWording *wording, PrError *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < PR_COUNT(TEMPLATE_KEYS); i++) {
        const char *unused = NULL;
        ok = expand(wording, TEMPLATE_KEYS[i], NULL, &unused, error);
    }
    return ok;
}

/* "busy < 30: gpu 3, busy 12%" */
static const char *implied_message(const CheckWording *wording, const PrValue *values)
{
    enum { MOST_COLUMNS = 6 };
    const Schema *schema = wording->schema;
    const char *when = options_text(&wording->check->options, "when");
    PrBuffer message = {0};
    buffer_add(&message, when != NULL ? when : wording->check->local_name);
    for (size_t i = 0; i < schema->count && i < MOST_COLUMNS; i++) {
        buffer_format(&message, "%s%s ", i == 0 ? ": " : ", ", schema->columns[i].name);
        value_append_figure(&message, &schema->columns[i], values[i], wording->zone);
    }
    return buffer_intern(&message);
}

static PrFinding word_finding(const CheckWording *wording, const PrValue *values)
{
    const char *name = wording->check->local_name;
    PrFinding finding = {check_severity(wording->check), .id = name};
    PrError unused; /* the names were checked when the columns became known */
    expand(wording, "message", values, &finding.message, &unused);
    expand(wording, "advice", values, &finding.advice, &unused);
    expand(wording, "subject", values, &finding.subject, &unused);
    expand(wording, "url", values, &finding.url, &unused);
    TemplateRow row = {wording->schema, values, .zone = wording->zone};
    template_expand(wording->chart, template_fill_row, &row, &finding.chart, &unused);
    finding.message = finding.message != NULL ? finding.message : implied_message(wording, values);
    finding.subject = finding.subject != NULL ? finding.subject : name;
    return finding;
}

/* The first column of numbers that the condition tests, and the limit if it is just "a > 80". */
static void add_figures(Finding *finding, const CheckWording *wording, const PrValue *values)
{
    const Syntax *condition = wording->condition;
    for (size_t i = 0; condition != NULL && i < wording->schema->count; i++) {
        const PrColumn *column = &wording->schema->columns[i];
        if (!type_is_number(column->type) || !syntax_mentions(condition, column->name)) {
            continue;
        }
        const Syntax *limit = condition->count == 2 ? condition->arguments[1] : condition;
        bool is_limit = limit->kind == SYNTAX_CONSTANT && limit->unit == NULL &&
                        condition->count == 2 && condition->arguments[0]->kind == SYNTAX_COLUMN;
        finding->figures = (PrFigures){
            value_number(column->type, values[i]),
            is_limit ? value_number(limit->type, limit->value) : (double)NAN, column->unit};
        finding->measure = intern_string(column_label(column));
        return;
    }
}

/* Null if the row has no such column of this type. */
static PrValue cell(const Schema *schema, const PrValue *values, const char *name, PrType type)
{
    size_t column = schema_find(schema, name);
    return column != PR_NOT_FOUND && schema->columns[column].type == type ? values[column]
                                                                          : pr_null(type);
}

static const char *cell_text(const CheckWording *wording, const PrValue *values, const char *name)
{
    size_t column = schema_find(wording->schema, name);
    if (column == PR_NOT_FOUND) {
        return NULL;
    }
    PrBuffer text = {0};
    value_append_exact(&text, wording->schema->columns[column].type, values[column], wording->zone);
    return log_redact(buffer_intern(&text));
}

static const PrCoincidence *read_coincidences(const CheckWording *wording, const PrValue *values,
                                              PrArena *arena)
{
    PrText fields = pr_text_of(cell(wording->schema, values, "changed_with", PR_TEXT).text);
    PrCoincidence *list = NULL;
    size_t count = 0;
    for (PrText item; text_next_item(&fields, &item); count++) {
        const char *field = intern(item);
        list = arena_append(arena, list, count, sizeof *list);
        list[count] =
            (PrCoincidence){field, cell_text(wording, values, intern_format("previous_%s", field)),
                            cell_text(wording, values, field)};
    }
    return count > 0 ? arena_append(arena, list, count, sizeof *list) : NULL;
}

/* A row that `changepoints` made also tells the two levels, and what else changed. */
static void add_change(Finding *finding, const CheckWording *wording, const PrValue *values,
                       PrArena *arena)
{
    const Schema *schema = wording->schema;
    double before = cell(schema, values, "before", PR_REAL).real;
    double after = cell(schema, values, "after", PR_REAL).real;
    const char *kind = cell(schema, values, "change_kind", PR_TEXT).text;
    if (kind == NULL || isnan(after - before)) {
        return;
    }
    finding->figures =
        (PrFigures){after, before, schema->columns[schema_find(schema, "after")].unit};
    finding->measure = NULL;
    if (text_equal(cell(schema, values, "verdict", PR_TEXT).text, "worse") && before != 0) {
        finding->impact.share = fmin(fabs((after - before) / before), 1);
    }
    finding->coincidences = read_coincidences(wording, values, arena);
    size_t time = schema_time_column(schema);
    if (time != PR_NOT_FOUND && text_equal(kind, "step")) {
        const char *previous = intern_format("previous_%s", schema->columns[time].name);
        finding->last_good = cell(schema, values, previous, PR_TIME).integer;
    }
}

Finding check_finding(const CheckWording *wording, const PrValue *row, PrArena *arena)
{
    const Options *options = &wording->check->options;
    Finding finding = finding_plain(word_finding(wording, row));
    finding.trouble = intern_string(options_text(options, "trouble"));
    finding.most_listed = (size_t)options_number(options, "most");
    finding.is_from_check = true;
    finding.is_unworded = options_text(options, "message") == NULL;
    add_figures(&finding, wording, row);
    add_change(&finding, wording, row, arena);
    return finding;
}
