/* Running one statement and streaming its result. */
#include "lib/duckdb/vector.h"

#include <stdlib.h>

typedef struct Cursor {
    Duck *duck;
    const DuckQuery *query;
    duckdb_prepared_statement statement;
    duckdb_result result;
    VectorReader *readers;
    size_t column_count;
    PrValue *cells; /* of one chunk, a column after another */
    size_t cell_capacity;
    const PrValue **columns;
} Cursor;

static duckdb_state bind_value(const Cursor *cursor, idx_t index, PrType type, PrValue value)
{
    const DuckLibrary *library = &cursor->duck->library;
    if (pr_is_null(type, value)) {
        return library->bind_null(cursor->statement, index);
    }
    switch (type) {
    case PR_REAL:
        return library->bind_double(cursor->statement, index, value.real);
    case PR_INT:
        return library->bind_int64(cursor->statement, index, value.integer);
    case PR_TIME:
        return library->bind_timestamp(cursor->statement, index, duck_timestamp(value.integer));
    case PR_BOOL:
        return library->bind_boolean(cursor->statement, index, value.integer != 0);
    case PR_TEXT:
        return library->bind_varchar(cursor->statement, index, value.text);
    }
    return DuckDBError;
}

static bool bind_parameters(const Cursor *cursor)
{
    const DuckLibrary *library = &cursor->duck->library;
    for (size_t i = 0; i < cursor->query->parameter_count; i++) {
        const DuckParameter *parameter = &cursor->query->parameters[i];
        idx_t index = i + 1;
        bool is_used = parameter->name == NULL ||
                       library->bind_parameter_index(cursor->statement, &index, parameter->name) ==
                           DuckDBSuccess;
        if (is_used &&
            bind_value(cursor, index, parameter->type, parameter->value) != DuckDBSuccess) {
            return false;
        }
    }
    return true;
}

static bool cursor_open(Cursor *cursor, const char *sql, PrError *error)
{
    const Duck *duck = cursor->duck;
    const DuckLibrary *library = &duck->library;
    if (library->prepare(duck->connection, sql, &cursor->statement) != DuckDBSuccess ||
        !bind_parameters(cursor)) {
        return duck_fail(library->prepare_error(cursor->statement), error);
    }
    if (cursor->query->only_reads &&
        library->prepared_statement_type(cursor->statement) != DUCKDB_STATEMENT_TYPE_SELECT) {
        return duck_fail("the SQL may only read", error);
    }
    if (library->execute_prepared_streaming(cursor->statement, &cursor->result) != DuckDBSuccess) {
        return duck_fail(library->result_error(&cursor->result), error);
    }
    cursor->column_count = library->column_count(&cursor->result);
    cursor->readers = pr_allocate(cursor->column_count, sizeof *cursor->readers);
    cursor->columns = pr_allocate(cursor->column_count, sizeof(PrValue *));
    for (size_t i = 0; i < cursor->column_count; i++) {
        cursor->readers[i] = vector_reader(duck, &cursor->result, i);
    }
    return true;
}

static void cursor_close(Cursor *cursor)
{
    cursor->duck->library.destroy_result(&cursor->result);
    cursor->duck->library.destroy_prepare(&cursor->statement);
    free(cursor->readers);
    free(cursor->cells);
    free(cursor->columns);
    *cursor = (Cursor){.duck = cursor->duck, .query = cursor->query};
}

static bool is_readable(const Cursor *cursor)
{
    for (size_t i = 0; i < cursor->column_count; i++) {
        if (!cursor->readers[i].is_readable) {
            return false;
        }
    }
    return true;
}

/* Starts over, with DuckDB printing the lists, structs and other types that have no match here. */
static bool reopen_with_casts(Cursor *cursor, PrError *error)
{
    PrBuffer sql = {0};
    for (size_t i = 0; i < cursor->column_count; i++) {
        const VectorReader *reader = &cursor->readers[i];
        pr_append_format(&sql, "%s #%zu%s AS ", i == 0 ? "SELECT" : ",", i + 1,
                         reader->is_readable ? "" : "::VARCHAR");
        sql_add_name(&sql, reader->column.name);
    }
    PrText inner = pr_text_trim(pr_text_of(cursor->query->sql));
    while (pr_text_ends(inner, ";")) {
        inner = pr_text_trim((PrText){inner.data, inner.size - 1});
    }
    pr_append_format(&sql, " FROM (\n%.*s\n)", (int)inner.size, inner.data);
    cursor_close(cursor);
    bool ok = cursor_open(cursor, sql.data, error);
    free(sql.data);
    return ok;
}

static bool announce_columns(const Cursor *cursor, const PrReceiver *receiver, PrError *error)
{
    PrColumn *columns = pr_allocate(cursor->column_count, sizeof *columns);
    for (size_t i = 0; i < cursor->column_count; i++) {
        columns[i] = cursor->readers[i].column;
    }
    bool ok = receiver->open == NULL || receiver->open(receiver->context, cursor->query->table,
                                                       columns, cursor->column_count, error);
    free(columns);
    return ok;
}

static bool account_for_unfit(const Cursor *cursor, VectorReader *reader, PrError *error)
{
    bool is_time = reader->column.type == PR_TIME;
    if (is_time && cursor->query->unfit_times != NULL) {
        *cursor->query->unfit_times += reader->unfit;
        reader->unfit = 0;
    }
    return reader->unfit == 0 ||
           pr_fail(error, "column '%s' holds %s; cast it to VARCHAR", reader->column.name,
                   is_time ? "a time outside the years 1678 to 2261" : "an integer beyond 64 bits");
}

static bool deliver_chunk(Cursor *cursor, duckdb_data_chunk chunk, const PrReceiver *receiver,
                          PrError *error)
{
    const Duck *duck = cursor->duck;
    size_t rows = duck->library.data_chunk_get_size(chunk);
    if (rows == 0 || receiver->rows == NULL) {
        return true;
    }
    cursor->cells = pr_array_reserve(cursor->cells, &cursor->cell_capacity,
                                     rows * cursor->column_count, sizeof(PrValue));
    for (size_t i = 0; i < cursor->column_count; i++) {
        PrValue *values = cursor->cells + i * rows;
        vector_read(duck, &cursor->readers[i], duck->library.data_chunk_get_vector(chunk, i), rows,
                    values);
        cursor->columns[i] = values;
        if (!account_for_unfit(cursor, &cursor->readers[i], error)) {
            return false;
        }
    }
    return receiver->rows(receiver->context, cursor->query->table, cursor->columns, rows, error);
}

static bool deliver_chunks(Cursor *cursor, const PrReceiver *receiver, PrError *error)
{
    const DuckLibrary *library = &cursor->duck->library;
    duckdb_data_chunk chunk = NULL;
    while ((chunk = library->fetch_chunk(cursor->result)) != NULL) {
        bool ok = deliver_chunk(cursor, chunk, receiver, error);
        library->destroy_data_chunk(&chunk);
        if (!ok) {
            return false;
        }
    }
    /* A failure midway looks like the end of the rows. */
    const char *message = library->result_error(&cursor->result);
    return message == NULL || duck_fail(message, error);
}

bool duck_query(Duck *duck, const DuckQuery *query, const PrReceiver *receiver, PrError *error)
{
    Cursor cursor = {.duck = duck, .query = query};
    bool ok = cursor_open(&cursor, query->sql, error) &&
              (is_readable(&cursor) || reopen_with_casts(&cursor, error)) &&
              announce_columns(&cursor, receiver, error) &&
              deliver_chunks(&cursor, receiver, error);
    cursor_close(&cursor);
    return ok;
}

static bool take_count(void *count, const char *table, const PrValue *const *values, size_t rows,
                       PrError *error)
{
    (void)table, (void)error;
    for (size_t i = 0; i < rows; i++) {
        *(int64_t *)count = values[0][i].integer;
    }
    return true;
}

bool duck_count(Duck *duck, const char *from, int64_t *count, PrError *error)
{
    PrBuffer sql = {0};
    pr_append_format(&sql, "SELECT count(*) FROM %s", from);
    bool ok = duck_query(duck, &(DuckQuery){.sql = sql.data},
                         &(PrReceiver){count, .rows = take_count}, error);
    free(sql.data);
    return ok;
}
