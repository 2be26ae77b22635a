#include "iotrace/tables/writer.h"

#include "iotrace/tables/schemas.h"

#include <assert.h>

#define LARGEST_INTEGER 9e18

static void clear_row(Writer *writer)
{
    for (size_t i = 0; i < writer->spec->column_count; i++) {
        writer->row[i] = pr_null(writer->spec->columns[i].type);
    }
    writer->next = 0;
}

bool writer_open(Writer *writer, const Context *context, const char *table)
{
    const PrTableSpec *spec = IOTRACE_TABLES;
    while (strcmp(spec->name, table) != 0) {
        spec++;
    }
    assert(spec->column_count <= MOST_COLUMNS);
    /* The first table also tells the host what was read. */
    if (spec != IOTRACE_TABLES && !pr_table_is_wanted(context->source, table)) {
        return false;
    }
    writer->context = context;
    writer->spec = spec;
    writer->table = pr_table_open(context->source, table, NULL, 0);
    clear_row(writer);
    return true;
}

static size_t find_column(Writer *writer, const char *name)
{
    size_t count = writer->spec->column_count;
    for (size_t tried = 0;; tried++) {
        assert(tried < count);
        size_t index = writer->next;
        writer->next = index + 1 < count ? index + 1 : 0;
        if (strcmp(writer->spec->columns[index].name, name) == 0) {
            return index;
        }
    }
}

void writer_put(Writer *writer, const char *column, double number)
{
    size_t index = find_column(writer, column);
    if (writer->spec->columns[index].type == PR_REAL) {
        writer->row[index] = pr_real(number);
    } else if (fabs(number) < LARGEST_INTEGER) {
        writer->row[index] = pr_int(llround(number));
    }
}

void writer_put_text(Writer *writer, const char *column, const char *text)
{
    writer->row[find_column(writer, column)] = pr_text(text);
}

void writer_put_time(Writer *writer, const char *column, PrTime time)
{
    writer->row[find_column(writer, column)] = pr_int(time);
}

void writer_put_measures(Writer *writer, const Measures *measures)
{
    writer_put(writer, "time", measures->of[TOTAL_TIME]);
    writer_put(writer, "read_time", measures->of[READ_TIME]);
    writer_put(writer, "write_time", measures->of[WRITE_TIME]);
    writer_put(writer, "meta_time", measures->of[METADATA_TIME]);
    writer_put(writer, "ops", measures_calls(measures));
    writer_put(writer, "reads", measures->of[READS]);
    writer_put(writer, "writes", measures->of[WRITES]);
    writer_put(writer, "meta_ops", measures->of[METADATA_CALLS]);
    writer_put(writer, "bytes_read", measures->of[BYTES_READ]);
    writer_put(writer, "bytes_written", measures->of[BYTES_WRITTEN]);
}

void writer_end_row(Writer *writer)
{
    pr_add_row(writer->table, writer->row);
    clear_row(writer);
}
