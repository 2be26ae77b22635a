#include "lib/warehouse/trino/statement.h"

#include "lib/duckdb/duck.h"
#include "lib/warehouse/query/tokens.h"

#include <stdlib.h>
#include <strings.h>

/* The conditions of other tables name it, and mean all its rows. */
static const char RUN_TABLE[] = "benchmark_run_fact";

static const char *const TYPE_NAMES[] = {[PR_REAL] = "double",
                                         [PR_INT] = "bigint",
                                         [PR_TIME] = "timestamp(6)",
                                         [PR_BOOL] = "boolean",
                                         [PR_TEXT] = "varchar"};

static void add(PrBuffer *sql, const char *text)
{
    pr_append(sql, pr_text_of(text));
}

static void add_columns(PrBuffer *sql, const EngineTable *table, bool with_types)
{
    for (size_t c = 0; c < table->column_count; c++) {
        add(sql, c > 0 ? ", " : "");
        sql_add_name(sql, table->columns[c].name);
        if (with_types) {
            pr_append_format(sql, " %s", TYPE_NAMES[table->columns[c].type]);
        }
    }
}

char *statement_for_table(const EngineTable *table, const char *name, const char *comment)
{
    PrBuffer sql = {0};
    pr_append_format(&sql, "CREATE TABLE IF NOT EXISTS %s (", name);
    add_columns(&sql, table, true);
    add(&sql, ") COMMENT ");
    sql_add_text(&sql, comment);
    add(&sql, " WITH (format = 'PARQUET', external_location = ");
    sql_add_text(&sql, table->location);
    if (table->is_partitioned) {
        add(&sql, ", partitioned_by = ARRAY[");
        sql_add_text(&sql, table->columns[table->column_count - 1].name);
        add(&sql, "]");
    }
    add(&sql, ")");
    return sql.data;
}

static void add_view(PrBuffer *sql, const EngineTable *table, const char *name)
{
    add(sql, sql->size > 0 ? ", " : "");
    sql_add_name(sql, table->name);
    add(sql, " (");
    add_columns(sql, table, false);
    add(sql, ") AS (SELECT ");
    if (name != NULL) {
        add_columns(sql, table, false);
        pr_append_format(sql, " FROM %s WHERE %s)", name,
                         table->condition != NULL ? table->condition : "true");
        return;
    }
    for (size_t c = 0; c < table->column_count; c++) {
        pr_append_format(sql, "%sCAST(NULL AS %s)", c > 0 ? ", " : "",
                         TYPE_NAMES[table->columns[c].type]);
    }
    add(sql, " WHERE false)");
}

/* A view hides its table from the views after it. So empty ones, which have no table, come first,
 * and the run table comes last. */
static void add_views(PrBuffer *sql, const EngineQuery *query, const char *const *names)
{
    enum { EMPTY, ORDINARY, RUNS };
    for (int turn = EMPTY; turn <= RUNS; turn++) {
        for (size_t i = 0; i < query->table_count; i++) {
            int own = strcmp(query->tables[i].name, RUN_TABLE) == 0 ? RUNS : ORDINARY;
            if ((names[i] == NULL ? EMPTY : own) == turn) {
                add_view(sql, &query->tables[i], names[i]);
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
static void add_query(PrBuffer *sql, const char *text, const char *views)
{
    PrText rest = pr_text_of(text);
    if (views != NULL) {
        bool has_with = take_word(&rest, "with");
        bool is_recursive = has_with && take_word(&rest, "recursive");
        for (const char *c = text; c < rest.data; c++) {
            add(sql, *c == '\n' ? "\n" : "");
        }
        pr_append_format(sql, "WITH %s%s%s ", is_recursive ? "RECURSIVE " : "", views,
                         has_with ? "," : "");
    }
    pr_append(sql, rest);
}

static void add_value(PrBuffer *sql, PrType type, PrValue value)
{
    if (pr_is_null(type, value)) {
        pr_append_format(sql, "CAST(NULL AS %s)", TYPE_NAMES[type]);
    } else if (type == PR_TEXT) {
        sql_add_text(sql, value.text);
    } else if (type == PR_TIME) {
        PrTime fraction = (value.integer % PR_SECOND + PR_SECOND) % PR_SECOND;
        add(sql, "TIMESTAMP '");
        pr_append_time(sql, value.integer - fraction, NULL, "%Y-%m-%d %H:%M:%S");
        pr_append_format(sql, ".%06lld'", (long long)(fraction / 1000));
    } else if (type == PR_REAL && isinf(value.real)) {
        add(sql, value.real > 0 ? "infinity()" : "-infinity()");
    } else if (type == PR_REAL) {
        add(sql, "DOUBLE '");
        pr_append_number(sql, value.real);
        add(sql, "'");
    } else if (type == PR_BOOL) {
        add(sql, value.integer != 0 ? "true" : "false");
    } else {
        pr_append_format(sql, "%lld", (long long)value.integer);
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
static bool mark_parameters(const EngineQuery *query, PrBuffer *marked, PrBuffer *values,
                            PrError *error)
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
            return pr_fail(error, "the parameter %.*s has no value", (int)token.text.size,
                           token.text.data);
        }
        pr_append(marked, (PrText){copied, (size_t)(token.text.data - copied)});
        add(marked, "?");
        copied = token.text.data + token.text.size;
        add(values, values->size > 0 ? ", " : "");
        add_value(values, parameter->type, parameter->value);
    }
    add(marked, copied);
    return true;
}

char *statement_for_query(const EngineQuery *query, const char *const *names, PrError *error)
{
    PrBuffer marked = {0};
    PrBuffer values = {0};
    PrBuffer views = {0};
    PrBuffer sql = {0};
    if (mark_parameters(query, &marked, &values, error)) {
        add_views(&views, query, names);
        add_query(&sql, marked.data, views.data);
    }
    if (sql.data != NULL && values.size > 0) {
        char *prepared = sql.data;
        sql = (PrBuffer){0};
        add(&sql, "EXECUTE IMMEDIATE ");
        sql_add_text(&sql, prepared);
        pr_append_format(&sql, " USING %s", values.data);
        free(prepared);
    }
    free(marked.data);
    free(values.data);
    free(views.data);
    return sql.data;
}
