/* warehouse query, which prints CSV, and the source, which fills a table. */
#include "lib/warehouse/query/session.h"
#include "lib/warehouse/query/spec.h"
#include "warehouse/commands/commands.h"
#include "warehouse/publication/publication.h"

#include <stdlib.h>

#define ROWS "rows"

/* A result up to this long is printed whole or not at all. */
enum { HELD_BYTES = 16 << 20 };

typedef struct Output {
    Context *context;
    Columns columns;
    PrBuffer text;
    PrTable *table;
} Output;

static void copy_columns(Output *output, const PrColumn *columns, size_t count)
{
    output->columns = (Columns){pr_allocate(count, sizeof *columns), count};
    memcpy(output->columns.items, columns, count * sizeof *columns);
}

static bool print_header(void *argument, const char *table, const PrColumn *columns, size_t count,
                         PrError *error)
{
    (void)table;
    (void)error;
    Output *output = argument;
    copy_columns(output, columns, count);
    for (size_t i = 0; i < count; i++) {
        pr_append_quoted(&output->text, pr_text_of(columns[i].name), PR_QUOTE_CSV);
        pr_append(&output->text, pr_text_of(i + 1 < count ? "," : "\n"));
    }
    return true;
}

static void add_cell(PrBuffer *text, PrType type, PrValue value)
{
    if (pr_is_null(type, value)) {
        return;
    }
    if (type == PR_TEXT) {
        pr_append_quoted(text, pr_text_of(value.text), PR_QUOTE_CSV);
    } else if (type == PR_REAL) {
        pr_append_number(text, value.real);
    } else if (type == PR_TIME) {
        pr_append_time(text, value.integer, NULL, NULL);
    } else {
        pr_append_format(text, "%lld", (long long)value.integer);
    }
}

static void flush(Output *output)
{
    const Context *context = output->context;
    if (output->text.size > 0) {
        pr_print(context->source, (PrText){output->text.data, output->text.size});
    }
    output->text.size = 0;
}

static bool print_rows(void *argument, const char *table, const PrValue *const *values,
                       size_t count, PrError *error)
{
    (void)table;
    (void)error;
    Output *output = argument;
    for (size_t row = 0; row < count; row++) {
        size_t start = output->text.size;
        for (size_t i = 0; i < output->columns.count; i++) {
            pr_append(&output->text, pr_text_of(i > 0 ? "," : ""));
            add_cell(&output->text, output->columns.items[i].type, values[i][row]);
        }
        /* Readers pass over an empty line. */
        pr_append(&output->text, pr_text_of(output->text.size == start ? "\"\"\n" : "\n"));
    }
    if (output->text.size > HELD_BYTES) {
        flush(output);
    }
    return true;
}

static bool open_table(void *argument, const char *table, const PrColumn *columns, size_t count,
                       PrError *error)
{
    (void)error;
    Output *output = argument;
    copy_columns(output, columns, count);
    bool has_time = false;
    for (size_t i = 0; i < count; i++) {
        PrColumn *column = &output->columns.items[i];
        schema_describe(column);
        if (column->type == PR_TIME && !has_time) {
            column->role = PR_ROLE_TIME;
            has_time = true;
        }
    }
    output->table = pr_table_open(output->context->source, table, output->columns.items, count);
    return true;
}

static bool add_rows(void *argument, const char *table, const PrValue *const *values, size_t count,
                     PrError *error)
{
    (void)table;
    const Output *output = argument;
    return pr_add_batch(output->table, values, count) || pr_fail(error, "the rows were not taken");
}

static bool run(Context *context, const char *sql, bool is_source, const PrReceiver *receiver)
{
    QuerySpec spec;
    Session *session = NULL;
    if (spec_from_options(context, sql, &spec)) {
        session = (is_source ? session_open_paths : session_open)(context->source, context->error);
    }
    SessionQuery query = {ROWS,
                          spec.sql,
                          spec.parameters,
                          spec.parameter_count,
                          spec.runs.items,
                          spec.runs.count,
                          .is_published = is_source};
    bool ok = session != NULL && session_query(session, &query, receiver, context->error);
    bool is_default = option(context, "sql") == NULL && option(context, "sql_file") == NULL &&
                      option(context, "query") == NULL;
    ok = ok && (!is_source || !is_default || publication_write(context, session, spec.runs));
    session_close(session);
    spec_release(&spec);
    return ok;
}

bool command_query(Context *context, Names arguments)
{
    Output output = {.context = context};
    bool ok = run(context, arguments.count > 0 ? arguments.items[0] : NULL, false,
                  &(PrReceiver){&output, print_header, print_rows});
    if (ok) {
        flush(&output);
    }
    free(output.text.data);
    free(output.columns.items);
    return ok;
}

bool source_fill(Context *context)
{
    Output output = {.context = context};
    bool ok = run(context, NULL, true, &(PrReceiver){&output, open_table, add_rows});
    free(output.columns.items);
    return ok;
}
