/* NAME/TABLE.csv for each table, safe to open in a spreadsheet. */
#include "base/buffer.h"
#include "number/scan.h"
#include "render/output/output.h"
#include "table/value.h"

#include <csv.h>

/* Excel reads a file without this mark in the machine's old code page. */
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static bool looks_like_formula(const char *text)
{
    const char *start = text + strspn(text, " \n");
    double number = 0;
    return start[0] != '\0' && strchr("=+-@\t\r", start[0]) != NULL &&
           !(scan_number(pr_text_of(start), &number) && isfinite(number));
}

/* Text is always quoted, so that no separator a spreadsheet might choose can split it. */
static void add_text(PrBuffer *csv, const char *text)
{
    char *guarded = looks_like_formula(text) ? mem_format("'%s", text) : NULL;
    PrText cell = pr_text_of(guarded != NULL ? guarded : text);
    size_t size = csv_write(NULL, 0, cell.data, cell.size);
    buffer_advance(csv, csv_write(buffer_room(csv, size), size, cell.data, cell.size));
    free(guarded);
}

static void add_row(PrBuffer *csv, const Table *table, size_t row, const PrZone *zone)
{
    for (size_t column = 0; column < table->schema.count; column++) {
        PrType type = table->schema.columns[column].type;
        PrValue value = table->columns[column][row];
        buffer_add(csv, column > 0 ? "," : "");
        if (type == PR_TEXT && value.text != NULL) {
            add_text(csv, value.text);
        } else if (table->schema.count == 1 && pr_is_null(type, value)) {
            add_text(csv, ""); /* readers pass over an empty line */
        } else {
            value_append_exact(csv, type, value, zone);
        }
    }
    buffer_add_char(csv, '\n');
}

static bool is_ascii(PrText text)
{
    for (size_t i = 0; i < text.size; i++) {
        if ((signed char)text.data[i] < 0) {
            return false;
        }
    }
    return true;
}

static bool write_table(const DataTable *data, const PrZone *zone, Output *output, PrError *error)
{
    const Table *table = data->table;
    PrBuffer csv = {0};
    buffer_add(&csv, BYTE_ORDER_MARK);
    for (size_t column = 0; column < table->schema.count; column++) {
        buffer_add(&csv, column > 0 ? "," : "");
        add_text(&csv, table->schema.columns[column].name);
    }
    buffer_add_char(&csv, '\n');
    for (size_t row = 0; row < table->rows; row++) {
        add_row(&csv, table, row, zone);
    }
    PrText unmarked = pr_text_after(buffer_text(&csv), strlen(BYTE_ORDER_MARK));
    char *suffix = mem_format("/%s.csv", data->name);
    bool ok = output_add(output, suffix, is_ascii(unmarked) ? unmarked : buffer_text(&csv), error);
    free(suffix);
    buffer_release(&csv);
    return ok;
}

bool csv_report_write(const Document *document, Output *output, PrError *error)
{
    for (size_t i = 0; i < document->table_count; i++) {
        const DataTable *data = &document->tables[i];
        if (data->table->schema.count > 0 && !write_table(data, document->zone, output, error)) {
            return false;
        }
    }
    return true;
}
