/* The embedded engine. Each query gets a database that can open just the files of its tables. */
#include "lib/duckdb/duck.h"
#include "lib/warehouse/context.h"
#include "lib/warehouse/query/engine.h"
#include "lib/warehouse/query/statement.h"

#include <stdlib.h>

typedef struct Embedded {
    Engine engine;
    PrSource *source;
    const PrFile *files;
    size_t file_count;
} Embedded;

static const char *const SQL_TYPES[] = {[PR_REAL] = "DOUBLE",
                                        [PR_INT] = "BIGINT",
                                        [PR_TIME] = "TIMESTAMP",
                                        [PR_BOOL] = "BOOLEAN",
                                        [PR_TEXT] = "VARCHAR"};

static void add_reader(PrBuffer *sql, const char *const *paths, size_t count, const char *settings)
{
    for (size_t i = 0; i < count; i++) {
        pr_append(sql, pr_text_of(i == 0 ? " FROM read_parquet([" : ", "));
        sql_add_path(sql, paths[i]);
    }
    pr_append_format(sql, "], %s)", settings);
}

static bool is_later(const EngineTable *table, size_t column)
{
    return column + 1 < table->column_count &&
           column + 1 + table->later_count >= table->column_count;
}

static bool needs_later_columns(const EngineTable *table, const char *query)
{
    bool needs = table->later_count > 0 && statement_has_wildcard(query);
    for (size_t i = 0; i < table->column_count; i++) {
        needs |= is_later(table, i) && statement_names(query, table->columns[i].name);
    }
    return needs;
}

/* Files of an earlier edition lack the later columns, which are null in their rows. Allowing for
 * that doubles the time of a query over many files, so a view has them only if it must. */
static void add_view(PrBuffer *sql, const EngineTable *table, const char *query)
{
    bool is_wide = needs_later_columns(table, query);
    PrBuffer nulls = {0};
    pr_append_format(sql, "CREATE VIEW %s AS SELECT", table->name);
    for (size_t i = 0; i < table->column_count; i++) {
        const PrColumn *column = &table->columns[i];
        if (is_wide || !is_later(table, i)) {
            pr_append_string(sql, i > 0 ? ", " : " ");
            sql_add_name(sql, column->name);
            pr_append_format(&nulls, "%sNULL::%s AS ", i > 0 ? ", " : "", SQL_TYPES[column->type]);
            sql_add_name(&nulls, column->name);
        }
    }
    if (table->file_count == 0) {
        pr_append_format(sql, " FROM (SELECT %s WHERE false)", nulls.data);
    } else if (is_wide) {
        pr_append_format(sql, " FROM (SELECT %s WHERE false UNION ALL BY NAME SELECT *",
                         nulls.data);
        add_reader(sql, table->files, table->file_count,
                   "hive_partitioning = false, union_by_name = true");
        pr_append_string(sql, ")");
    } else {
        add_reader(sql, table->files, table->file_count, "hive_partitioning = false");
    }
    pr_append_format(sql, " WHERE %s;", table->condition != NULL ? table->condition : "true");
    free(nulls.data);
}

/* DuckDB checks a pattern as well as what it matches. */
static void allow(Context *context, Names *allowed, const char *path)
{
    names_add(allowed, path);
    if (strpbrk(path, "*?[") != NULL) {
        PrBuffer pattern = {0};
        for (const char *c = path; *c != '\0'; c++) {
            pr_append_format(&pattern, strchr("*?[", *c) != NULL ? "[%c]" : "%c", *c);
        }
        names_add(allowed, pr_keep_buffer(context->source, &pattern));
    }
}

static Duck *open_database(Context *context, const Embedded *embedded, const EngineQuery *query)
{
    Names allowed = {0};
    Names loose = {0};
    PrBuffer views = {0};
    for (size_t i = 0; i < embedded->file_count; i++) {
        names_add(&loose, embedded->files[i].path);
        allow(context, &allowed, embedded->files[i].path);
    }
    if (loose.count > 0 && statement_names(query->sql, "files")) {
        pr_append(&views, pr_text_of("CREATE VIEW files AS SELECT *"));
        add_reader(&views, loose.items, loose.count, "union_by_name = true");
        pr_append(&views, pr_text_of(";"));
    }
    for (size_t i = 0; i < query->table_count; i++) {
        add_view(&views, &query->tables[i], query->sql);
        for (size_t file = 0; file < query->tables[i].file_count; file++) {
            allow(context, &allowed, query->tables[i].files[file]);
        }
    }
    Duck *duck = duck_open(&(DuckConfinement){.files = allowed.items, .file_count = allowed.count},
                           context->error);
    if (duck != NULL && views.size > 0 && !duck_run(duck, views.data, context->error)) {
        duck_close(duck);
        duck = NULL;
    }
    free(views.data);
    free(loose.items);
    free(allowed.items);
    return duck;
}

static bool run_query(Engine *engine, const EngineQuery *query, const PrReceiver *receiver,
                      PrError *error)
{
    const Embedded *embedded = (Embedded *)engine;
    Context context = {embedded->source, .error = error};
    DuckParameter *parameters = pr_allocate(query->parameter_count, sizeof *parameters);
    for (size_t i = 0; i < query->parameter_count; i++) {
        const EngineParameter *given = &query->parameters[i];
        parameters[i] = (DuckParameter){given->name, given->type, given->value};
    }
    Duck *duck = open_database(&context, embedded, query);
    DuckQuery statement = {query->sql, parameters, query->parameter_count, .table = query->result,
                           .only_reads = true};
    bool ok = duck != NULL && duck_query(duck, &statement, receiver, error);
    if (!ok && error->kind == PR_ERROR_FORBIDDEN) {
        pr_fail(context.error,
                "SQL may read only the warehouse's tables and the files under `path`: %s",
                error->message);
    }
    duck_close(duck);
    free(parameters);
    return ok;
}

static void close_engine(Engine *engine)
{
    free(engine);
}

Engine *embedded_open(PrSource *source, const PrFile *files, size_t file_count)
{
    Embedded *embedded = pr_allocate(1, sizeof *embedded);
    *embedded = (Embedded){{run_query, close_engine}, source, files, file_count};
    return &embedded->engine;
}
