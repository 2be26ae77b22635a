#include "lib/warehouse/trino/result.h"

#include <stdlib.h>

static const char SECONDS[] = "s";

static PrColumn column_of(const char *name, PrText type)
{
    static const struct {
        const char *start;
        PrType type;
        const char *unit;
    } TYPES[] = {
        {"bigint", PR_INT, NULL},
        {"integer", PR_INT, NULL},
        {"smallint", PR_INT, NULL},
        {"tinyint", PR_INT, NULL},
        {"double", PR_REAL, NULL},
        {"real", PR_REAL, NULL},
        {"decimal", PR_REAL, NULL},
        {"boolean", PR_BOOL, NULL},
        {"date", PR_TIME, NULL},
        {"timestamp", PR_TIME, NULL},
        {"interval day", PR_REAL, SECONDS},
        {"INTERVAL DAY", PR_REAL, SECONDS},
    };
    for (size_t i = 0; i < PR_COUNT(TYPES); i++) {
        if (pr_text_starts(type, TYPES[i].start)) {
            return (PrColumn){name, TYPES[i].type, .unit = TYPES[i].unit};
        }
    }
    return (PrColumn){name, .type = PR_TEXT};
}

static void take_columns(Result *result, const PrJson *list)
{
    result->columns = pr_allocate(list->count + 1, sizeof(PrColumn));
    for (const PrJson *each = list->child; each != NULL; each = each->next) {
        const char *name = pr_json_text(each, "name");
        result->columns[result->column_count++] =
            column_of(pr_intern(pr_text_of(name != NULL ? name : "")),
                      pr_text_of(pr_json_text(each, "type")));
    }
}

static void append_json(PrBuffer *text, const PrJson *value)
{
    if (value->kind == PR_JSON_STRING) {
        pr_append_quoted(text, pr_text_of(value->text), PR_QUOTE_JSON);
        return;
    }
    if (value->kind != PR_JSON_ARRAY && value->kind != PR_JSON_OBJECT) {
        pr_append(text, pr_text_of(value->text != NULL ? value->text : "null"));
        return;
    }
    pr_append(text, pr_text_of(value->kind == PR_JSON_ARRAY ? "[" : "{"));
    for (const PrJson *each = value->child; each != NULL; each = each->next) {
        if (value->kind == PR_JSON_OBJECT) {
            pr_append_quoted(text, pr_text_of(each->key), PR_QUOTE_JSON);
            pr_append(text, pr_text_of(": "));
        }
        append_json(text, each);
        pr_append(text, pr_text_of(each->next != NULL ? ", " : ""));
    }
    pr_append(text, pr_text_of(value->kind == PR_JSON_ARRAY ? "]" : "}"));
}

static const char *text_of(const PrJson *cell)
{
    if (cell->text != NULL) {
        return pr_intern(pr_text_of(cell->text));
    }
    PrBuffer json = {0};
    append_json(&json, cell);
    const char *text = pr_intern((PrText){json.data, json.size});
    free(json.data);
    return text;
}

/* "2026-01-01", "2026-01-01 00:00:01.000001", or that and a zone's name or offset. */
static bool read_time(const char *text, PrTime *time)
{
    const char *clock = strchr(text, ' ');
    const char *zone_name = clock != NULL ? strchr(clock + 1, ' ') : NULL;
    const PrZone *zone = NULL;
    PrError ignored;
    if (zone_name != NULL && !pr_find_zone(zone_name + 1, &zone, &ignored)) {
        return false;
    }
    PrText local = {text, zone_name != NULL ? (size_t)(zone_name - text) : strlen(text)};
    return pr_parse_time(local, NULL, zone, time);
}

/* "-1 02:03:04.005": days and a clock. */
static bool read_interval(PrText text, double *seconds)
{
    bool is_negative = pr_text_starts(text, "-");
    text = pr_text_after(text, is_negative ? 1 : 0);
    int64_t days = 0;
    if (!pr_parse_integer(pr_text_cut(&text, ' '), &days) || !pr_parse_duration(text, seconds)) {
        return false;
    }
    *seconds += (double)days * (double)PR_DAY / (double)PR_SECOND;
    *seconds *= is_negative ? -1 : 1;
    return true;
}

static bool read_cell(const PrColumn *column, const PrJson *cell, PrValue *value)
{
    *value = pr_null(column->type);
    if (cell->kind == PR_JSON_NULL) {
        return true;
    }
    switch (column->type) {
    case PR_TEXT:
        value->text = text_of(cell);
        return true;
    case PR_TIME:
        return cell->text != NULL && read_time(cell->text, &value->integer);
    case PR_REAL: /* decimals, NaN and infinities come as strings */
        return column->unit == SECONDS ? read_interval(pr_text_of(cell->text), &value->real)
                                       : pr_parse_number(pr_text_of(cell->text), &value->real);
    default:
        value->integer = cell->integer;
        return cell->integer != PR_NULL_INT;
    }
}

/* `cells` gets one column after another. */
static bool read_rows(const Result *result, const PrJson *data, PrValue *cells, PrError *error)
{
    for (const PrJson *row = data->child; row != NULL; row = row->next, cells++) {
        if (row->kind != PR_JSON_ARRAY || row->count != result->column_count) {
            return pr_fail(error, "Trino sent a row that does not match its columns");
        }
        size_t c = 0;
        for (const PrJson *cell = row->child; cell != NULL; cell = cell->next, c++) {
            if (!read_cell(&result->columns[c], cell, &cells[c * data->count])) {
                return pr_fail(error, "the column '%s' cannot hold Trino's value %.100s",
                               result->columns[c].name, text_of(cell));
            }
        }
    }
    return true;
}

static bool open_table(Result *result, PrError *error)
{
    const PrReceiver *receiver = result->receiver;
    if (result->is_open) {
        return true;
    }
    if (result->column_count == 0) {
        return pr_fail(error, "Trino's result has no columns");
    }
    result->is_open = true;
    return receiver->open == NULL || receiver->open(receiver->context, result->name,
                                                    result->columns, result->column_count, error);
}

static bool deliver(Result *result, const PrJson *data, PrError *error)
{
    const PrReceiver *receiver = result->receiver;
    PrValue *cells = pr_allocate(result->column_count * data->count, sizeof *cells);
    const PrValue **columns = pr_allocate(result->column_count, sizeof(PrValue *));
    for (size_t c = 0; c < result->column_count; c++) {
        columns[c] = cells + c * data->count;
    }
    bool ok = read_rows(result, data, cells, error) &&
              (receiver->rows == NULL ||
               receiver->rows(receiver->context, result->name, columns, data->count, error));
    free(columns);
    free(cells);
    return ok;
}

bool result_add_page(Result *result, const PrJson *page, PrError *error)
{
    const PrJson *columns = pr_json_member(page, "columns");
    const PrJson *data = pr_json_member(page, "data");
    if (result->columns == NULL && columns != NULL && columns->count > 0) {
        take_columns(result, columns);
    }
    if (result->receiver == NULL || data == NULL || data->count == 0) {
        return true;
    }
    return open_table(result, error) && deliver(result, data, error);
}

bool result_finish(Result *result, PrError *error)
{
    return result->receiver == NULL || open_table(result, error);
}

void result_release(Result *result)
{
    free(result->columns);
}
