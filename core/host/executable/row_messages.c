#include "host/executable/row_messages.h"

#include "base/intern.h"
#include "host/source.h"
#include "input/json.h"
#include "number/scan.h"
#include "text/text.h"
#include "time/scan.h"
#include <perfreport/kit.h>

enum { SHOWN_BYTES = 40 };

void rows_open_tables(Receiver *receiver)
{
    PrSource *source = receiver->source;
    const PrTableSpec *specs = source->setup->plugin->descriptor->tables;
    size_t count = 0;
    while (specs[count].name != NULL) {
        count++;
    }
    receiver->tables = arena_allocate(&source->arena, count + 1, sizeof(OpenTable));
    for (size_t i = 0; i < count; i++) {
        receiver->tables[i] =
            (OpenTable){&specs[i], pr_table_open(source, specs[i].name, NULL, 0),
                        arena_allocate(&source->arena, specs[i].column_count, sizeof(PrValue))};
    }
}

/* The first table, unless the message names another. NULL on failure. */
static const OpenTable *find_table(const Receiver *receiver, const PrJson *message, PrError *error)
{
    Suggestion suggestion = {.typed = json_text(message, "table")};
    for (const OpenTable *table = receiver->tables; table->spec != NULL; table++) {
        if (suggestion.typed == NULL || text_equal(suggestion.typed, table->spec->name)) {
            return table;
        }
        suggest_offer(&suggestion, table->spec->name);
    }
    error_set(error, "the table '%s' is not in the plugin's description%s", suggestion.typed,
              suggest_hint(&suggestion));
    return NULL;
}

/* The search starts at *index, since cells mostly come in the order of their columns. */
static bool find_column(const PrTableSpec *spec, const char *name, size_t *index, PrError *error)
{
    for (size_t tried = 0; tried < spec->column_count; tried++, ++*index) {
        *index %= spec->column_count;
        if (strcmp(spec->columns[*index].name, name) == 0) {
            return true;
        }
    }
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < spec->column_count; i++) {
        suggest_offer(&suggestion, spec->columns[i].name);
    }
    return error_set(error, "the table '%s' has no column '%s'%s", spec->name, name,
                     suggest_hint(&suggestion));
}

bool cell_parse_time(PrText text, const PrZone *zone, PrTime *time)
{
    return scan_time_as(text, "epoch", zone, time) || scan_time(text, zone, time);
}

/* "3.0" is whole too, as far as a double is exact. */
static bool parse_whole(PrText text, int64_t *integer)
{
    double number = 0;
    if (scan_integer(text, integer)) {
        return true;
    }
    if (!scan_number(text, &number) || number != floor(number) || fabs(number) >= 0x1p53) {
        return false;
    }
    *integer = (int64_t)number;
    return true;
}

static bool parse_cell(PrType type, PrText text, const PrZone *zone, PrValue *value)
{
    bool flag = false;
    switch (type) {
    case PR_REAL:
        if (!scan_number(text, &value->real)) {
            return false;
        }
        *value = isfinite(value->real) ? *value : pr_null(PR_REAL);
        return true;
    case PR_INT:
        return parse_whole(text, &value->integer);
    case PR_TIME:
        return cell_parse_time(text, zone, &value->integer);
    case PR_BOOL:
        if (!scan_flag(text, &flag)) {
            return false;
        }
        *value = pr_int(flag);
        return true;
    default:
        *value = pr_text(intern(text));
        return true;
    }
}

/* If the cell does not fit, this counts the row as skipped. */
static bool put_cell(const Receiver *receiver, const OpenTable *table, size_t index, PrText text)
{
    static const char *const TYPES[] = {[PR_REAL] = "a number",
                                        [PR_INT] = "a whole number",
                                        [PR_TIME] = "a time",
                                        [PR_BOOL] = "yes or no",
                                        [PR_TEXT] = "text"};
    const PrColumn *column = &table->spec->columns[index];
    if (text.size == 0 ||
        parse_cell(column->type, text, receiver->source->setup->zone, &table->row[index])) {
        return true;
    }
    pr_skip(receiver->source, receiver->place.file, receiver->place.line, 1,
            "'%.*s' in the column %s is not %s",
            text.size < SHOWN_BYTES ? (int)text.size : SHOWN_BYTES, text.data, column->name,
            TYPES[column->type]);
    return false;
}

static void clear_row(const OpenTable *table)
{
    for (size_t i = 0; i < table->spec->column_count; i++) {
        table->row[i] = pr_null(table->spec->columns[i].type);
    }
}

/* The host reports the table's own fault in place of this one. */
static bool add_row(const OpenTable *table, PrError *error)
{
    return pr_add_row(table->table, table->row) || error_set(error, "the row was refused");
}

static bool take_row(Receiver *receiver, const PrJson *message, PrError *error)
{
    const OpenTable *table = find_table(receiver, message, error);
    if (table == NULL) {
        return false;
    }
    clear_row(table);
    size_t index = 0;
    bool fits = true;
    for (const PrJson *cell = json_first(message, "row"); cell != NULL; cell = cell->next) {
        if (!find_column(table->spec, cell->key, &index, error)) {
            return false;
        }
        if (cell->kind == PR_JSON_ARRAY || cell->kind == PR_JSON_OBJECT) {
            return error_set(error, "the cell '%s' cannot be a list or an object", cell->key);
        }
        fits = fits && put_cell(receiver, table, index, pr_text_of(cell->text));
        index++;
    }
    return !fits || add_row(table, error);
}

static bool take_layout(Receiver *receiver, const PrJson *message, PrError *error)
{
    CsvLayout *csv = &receiver->csv;
    csv->table = find_table(receiver, message, error);
    if (csv->table == NULL) {
        return false;
    }
    csv->file = intern_string(receiver->place.file);
    csv->columns = mem_resize(csv->columns, member_count(message, "csv") + 1, sizeof(size_t));
    csv->count = 0;
    bool *is_taken = arena_allocate(&receiver->scratch, csv->table->spec->column_count, 1);
    size_t index = 0;
    for (const PrJson *name = json_first(message, "csv"); name != NULL; name = name->next) {
        if (name->kind != PR_JSON_STRING) {
            return error_set(error, "'csv' must list the names of columns");
        }
        if (!find_column(csv->table->spec, name->text, &index, error)) {
            return false;
        }
        if (is_taken[index]) {
            return error_set(error, "'csv' lists '%s' twice", name->text);
        }
        is_taken[index] = true;
        csv->columns[csv->count++] = index++;
    }
    return true;
}

bool row_take_csv(Receiver *receiver, const PrCsvRow *row, PrError *error)
{
    const CsvLayout *csv = &receiver->csv;
    if (row->open_quote) {
        return error_set(error, "a quote is not closed; send text with line ends in a 'row'");
    }
    if (row->count != csv->count) {
        pr_skip(receiver->source, csv->file, 0, 1, "the plugin gave %zu cell%s for %zu column%s",
                row->count, pr_plural((int64_t)row->count), csv->count,
                pr_plural((int64_t)csv->count));
        return true;
    }
    receiver->place = (Place){csv->file, 0};
    clear_row(csv->table);
    bool fits = true;
    for (size_t i = 0; fits && i < csv->count; i++) {
        fits = put_cell(receiver, csv->table, csv->columns[i], row->cells[i]);
    }
    return !fits || add_row(csv->table, error);
}

const MessageType ROW_MESSAGE = {
    (const Member[]){{"row", IS_OBJECT | IS_REQUIRED}, {"table", IS_TEXT}, PLACE_MEMBERS, {0}},
    take_row};
const MessageType CSV_MESSAGE = {
    (const Member[]){
        {"csv", IS_LIST | IS_REQUIRED}, {"table", IS_TEXT}, {"file", IS_TEXT | IS_NUMBER}, {0}},
    take_layout};
