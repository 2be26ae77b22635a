#include "warehouse/trino/statement.h"

#include "duckdb/duck.h"
#include "warehouse/query/tokens.h"

#include <stdlib.h>
#include <strings.h>

/* The conditions of other tables name it, and mean all its rows. */
static const char RUN_TABLE[] = "benchmark_run_fact";

static const char *const TYPE_NAMES[] = {[PR_REAL] = "double",
                                         [PR_INT] = "bigint",
                                         [PR_TIME] = "timestamp(6)",
                                         [PR_BOOL] = "boolean",
                                         [PR_TEXT] = "varchar"};

static void add(const PrHost *host, PrBuffer *sql, const char *text)
{
    host->text->append(sql, pr_text_of(text));
}

static void add_columns(const PrHost *host, PrBuffer *sql, const EngineTable *table,
                        bool with_types)
{
    for (size_t c = 0; c < table->column_count; c++) {
        add(host, sql, c > 0 ? ", " : "");
        sql_add_name(host, sql, table->columns[c].name);
        if (with_types) {
            host->text->append_format(sql, " %s", TYPE_NAMES[table->columns[c].type]);
        }
    }
}

char *statement_for_table(const PrHost *host, const EngineTable *table, const char *name,
                          const char *comment)
{
    PrBuffer sql = {0};
    host->text->append_format(&sql, "CREATE TABLE IF NOT EXISTS %s (", name);
    add_columns(host, &sql, table, true);
    add(host, &sql, ") COMMENT ");
    sql_add_text(host, &sql, comment);
    add(host, &sql, " WITH (format = 'PARQUET', external_location = ");
    sql_add_text(host, &sql, table->location);
    if (table->is_partitioned) {
        add(host, &sql, ", partitioned_by = ARRAY[");
        sql_add_text(host, &sql, table->columns[table->column_count - 1].name);
        add(host, &sql, "]");
    }
    add(host, &sql, ")");
    return sql.data;
}

static void add_view(const PrHost *host, PrBuffer *sql, const EngineTable *table, const char *name)
{
    add(host, sql, sql->size > 0 ? ", " : "");
    sql_add_name(host, sql, table->name);
    add(host, sql, " (");
    add_columns(host, sql, table, false);
    add(host, sql, ") AS (SELECT ");
    if (name != NULL) {
        add_columns(host, sql, table, false);
        host->text->append_format(sql, " FROM %s WHERE %s)", name,
                                  table->condition != NULL ? table->condition : "true");
        return;
    }
    for (size_t c = 0; c < table->column_count; c++) {
        host->text->append_format(sql, "%sCAST(NULL AS %s)", c > 0 ? ", " : "",
                                  TYPE_NAMES[table->columns[c].type]);
    }
    add(host, sql, " WHERE false)");
}

/* A view hides its table from the views after it. So empty ones, which have no table, come first,
 * and the run table comes last. */
static void add_views(const PrHost *host, PrBuffer *sql, const EngineQuery *query,
                      const char *const *names)
{
    enum { EMPTY, ORDINARY, RUNS };
    for (int turn = EMPTY; turn <= RUNS; turn++) {
        for (size_t i = 0; i < query->table_count; i++) {
            int own = strcmp(query->tables[i].name, RUN_TABLE) == 0 ? RUNS : ORDINARY;
            if ((names[i] == NULL ? EMPTY : own) == turn) {
                add_view(host, sql, &query->tables[i], names[i]);
            }
        }
    }
}

static bool take_word(PrText *rest, const char *word)
{
    PrText after = *rest;
    Token token;
    bool is_next = token_next(&after, &token) && token.kind == TOKEN_WORD && token_is(token, word);
    *rest = is_next ? after : *rest;
    return is_next;
}

/* Adds the views to the query's own WITH. They take no line, so errors keep their line numbers. */
static void add_query(const PrHost *host, PrBuffer *sql, const char *text, const char *views)
{
    PrText rest = pr_text_of(text);
    if (views != NULL) {
        bool has_with = take_word(&rest, "with");
        bool is_recursive = has_with && take_word(&rest, "recursive");
        for (const char *c = text; c < rest.data; c++) {
            add(host, sql, *c == '\n' ? "\n" : "");
        }
        host->text->append_format(sql, "WITH %s%s%s ", is_recursive ? "RECURSIVE " : "", views,
                                  has_with ? "," : "");
    }
    host->text->append(sql, rest);
}

static void add_value(const PrHost *host, PrBuffer *sql, PrType type, PrValue value)
{
    if (pr_is_null(type, value)) {
        host->text->append_format(sql, "CAST(NULL AS %s)", TYPE_NAMES[type]);
    } else if (type == PR_TEXT) {
        sql_add_text(host, sql, value.text);
    } else if (type == PR_TIME) {
        PrTime fraction = (value.integer % PR_SECOND + PR_SECOND) % PR_SECOND;
        add(host, sql, "TIMESTAMP '");
        host->parse->append_time(sql, value.integer - fraction, NULL, "%Y-%m-%d %H:%M:%S");
        host->text->append_format(sql, ".%06lld'", (long long)(fraction / 1000));
    } else if (type == PR_REAL && isinf(value.real)) {
        add(host, sql, value.real > 0 ? "infinity()" : "-infinity()");
    } else if (type == PR_REAL) {
        add(host, sql, "DOUBLE '");
        host->parse->append_number(sql, value.real);
        add(host, sql, "'");
    } else if (type == PR_BOOL) {
        add(host, sql, value.integer != 0 ? "true" : "false");
    } else {
        host->text->append_format(sql, "%lld", (long long)value.integer);
    }
}

static const EngineParameter *find_parameter(const EngineQuery *query, PrText name)
{
    for (size_t i = 0; i < query->parameter_count; i++) {
        const char *known = query->parameters[i].name;
        if (pr_text_equal_any_case(name, pr_text_of(known))) {
            return &query->parameters[i];
        }
    }
    return NULL;
}

/* Trino's parameters are question marks, with their values listed in order. */
static bool mark_parameters(const PrHost *host, const EngineQuery *query, PrBuffer *marked,
                            PrBuffer *values, PrError *error)
{
    PrText rest = pr_text_of(query->sql);
    const char *copied = rest.data;
    Token token;
    while (token_next(&rest, &token)) {
        if (token.kind != TOKEN_PARAMETER) {
            continue;
        }
        const EngineParameter *parameter = find_parameter(query, pr_text_after(token.text, 1));
        if (parameter == NULL) {
            return host->text->fail(error, "the parameter %.*s has no value", (int)token.text.size,
                                    token.text.data);
        }
        host->text->append(marked, (PrText){copied, (size_t)(token.text.data - copied)});
        add(host, marked, "?");
        copied = token.text.data + token.text.size;
        add(host, values, values->size > 0 ? ", " : "");
        add_value(host, values, parameter->type, parameter->value);
    }
    add(host, marked, copied);
    return true;
}

char *statement_for_query(const PrHost *host, const EngineQuery *query, const char *const *names,
                          PrError *error)
{
    PrBuffer marked = {0};
    PrBuffer values = {0};
    PrBuffer views = {0};
    PrBuffer sql = {0};
    if (mark_parameters(host, query, &marked, &values, error)) {
        add_views(host, &views, query, names);
        add_query(host, &sql, marked.data, views.data);
    }
    if (sql.data != NULL && values.size > 0) {
        char *prepared = sql.data;
        sql = (PrBuffer){0};
        add(host, &sql, "EXECUTE IMMEDIATE ");
        sql_add_text(host, &sql, prepared);
        host->text->append_format(&sql, " USING %s", values.data);
        free(prepared);
    }
    free(marked.data);
    free(values.data);
    free(views.data);
    return sql.data;
}
