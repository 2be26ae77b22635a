/* Rows into a DuckDB table. */
#include "lib/duckdb/database.h"

#include <stdlib.h>

struct DuckAppender {
    Duck *duck;
    duckdb_appender handle;
    const PrColumn *columns;
    size_t column_count;
};

static const char *const SQL_TYPES[] = {
    [PR_REAL] = "DOUBLE",  [PR_INT] = "BIGINT",   [PR_TIME] = "TIMESTAMP",
    [PR_BOOL] = "BOOLEAN", [PR_TEXT] = "VARCHAR",
};

static bool create_table(Duck *duck, const char *table, const PrColumn *columns, size_t count,
                         PrError *error)
{
    PrBuffer sql = {0};
    pr_append(&sql, pr_text_of("CREATE TABLE IF NOT EXISTS "));
    sql_add_name(&sql, table);
    for (size_t i = 0; i < count; i++) {
        pr_append(&sql, pr_text_of(i == 0 ? " (" : ", "));
        sql_add_name(&sql, columns[i].name);
        pr_append_format(&sql, " %s", SQL_TYPES[columns[i].type]);
    }
    pr_append(&sql, pr_text_of(")"));
    bool ok = duck_run(duck, sql.data, error);
    free(sql.data);
    return ok;
}

static bool succeeded(const DuckAppender *appender, duckdb_state state, PrError *error)
{
    const Duck *duck = appender->duck;
    return state == DuckDBSuccess ||
           duck_fail(duck->library.appender_error(appender->handle), error);
}

DuckAppender *duck_appender_open(Duck *duck, const char *table, const PrColumn *columns,
                                 size_t column_count, PrError *error)
{
    if (!create_table(duck, table, columns, column_count, error)) {
        return NULL;
    }
    DuckAppender *appender = pr_allocate(1, sizeof *appender);
    *appender = (DuckAppender){.duck = duck, .columns = columns, .column_count = column_count};
    duckdb_state state =
        duck->library.appender_create(duck->connection, NULL, table, &appender->handle);
    if (!succeeded(appender, state, error)) {
        duck_appender_close(appender);
        return NULL;
    }
    return appender;
}

static duckdb_state append_value(const DuckAppender *appender, PrType type, PrValue value)
{
    const DuckLibrary *library = &appender->duck->library;
    if (pr_is_null(type, value)) {
        return library->append_null(appender->handle);
    }
    switch (type) {
    case PR_REAL:
        return library->append_double(appender->handle, value.real);
    case PR_INT:
        return library->append_int64(appender->handle, value.integer);
    case PR_TIME:
        return library->append_timestamp(appender->handle, duck_timestamp(value.integer));
    case PR_BOOL:
        return library->append_bool(appender->handle, value.integer != 0);
    case PR_TEXT:
        return library->append_varchar(appender->handle, value.text);
    }
    return DuckDBError;
}

bool duck_append(DuckAppender *appender, const PrValue *row, PrError *error)
{
    for (size_t i = 0; i < appender->column_count; i++) {
        if (!succeeded(appender, append_value(appender, appender->columns[i].type, row[i]),
                       error)) {
            return false;
        }
    }
    return succeeded(appender, appender->duck->library.appender_end_row(appender->handle), error);
}

bool duck_appender_flush(DuckAppender *appender, PrError *error)
{
    return succeeded(appender, appender->duck->library.appender_flush(appender->handle), error);
}

void duck_appender_close(DuckAppender *appender)
{
    if (appender != NULL) {
        appender->duck->library.appender_destroy(&appender->handle);
        free(appender);
    }
}
