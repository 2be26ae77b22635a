#include "lib/warehouse/query/statement.h"

#include "lib/warehouse/query/tokens.h"

enum { MAX_SQL = 1 << 20 };

static const char *const READING[] = {"(",     "select",   "with",      "from",    "values",
                                      "table", "describe", "summarize", "unpivot", NULL};
/* These can write from inside a query. */
static const char *const WRITING[] = {"copy", "insert", "update", "delete", "merge", NULL};
static const char *const WRITING_FUNCTIONS[] = {"enable_logging", "enable_profiling", "query",
                                                "json_execute_serialized_sql", NULL};
static const char *const AFTER_WHERE[] = {"group", "having", "window", "qualify", "order",
                                          "limit", "offset", "fetch",  NULL};
static const char *const NOT_PLAIN[] = {
    "select",    "union", "except",  "intersect", "table",       "query_table", "describe",
    "summarize", "pivot", "unpivot", "sample",    "tablesample", NULL};

static bool is_any(Token token, const char *const *words)
{
    while (*words != NULL && !token_is(token, *words)) {
        words++;
    }
    return *words != NULL;
}

static bool is_keyword(Token token, const char *const *words)
{
    return token.kind != TOKEN_NAME && is_any(token, words);
}

static bool is_sign(Token token, const char *sign)
{
    return token.kind == TOKEN_SIGN && token_is(token, sign);
}

static bool opens_comment(Token token)
{
    return is_sign(token, "/") && token.text.data[1] == '*';
}

static const char *refuse(Context *context, Token token)
{
    if (opens_comment(token)) {
        pr_fail(context->error, "the SQL has a comment inside a comment");
        return NULL;
    }
    pr_fail(context->error, "the SQL may only read, so %.40s is not allowed",
            pr_keep(context->source, token.text));
    return NULL;
}

const char *statement_accept(Context *context, const char *sql)
{
    PrText rest = {sql, strlen(sql)};
    Token previous = {0};
    if (rest.size > MAX_SQL || !token_next(&rest, &previous)) {
        pr_fail(context->error, "the SQL is empty, or longer than the limit of 1 MiB");
        return NULL;
    }
    if (!is_keyword(previous, READING)) {
        return refuse(context, previous);
    }
    const char *end = rest.data;
    for (Token token; token_next(&rest, &token); previous = token) {
        if (is_sign(previous, ";") && !is_sign(token, ";")) {
            pr_fail(context->error, "the SQL has more than one statement");
            return NULL;
        }
        bool may_start = is_sign(previous, "(") || is_sign(previous, ")");
        if (opens_comment(token) || (may_start && is_keyword(token, WRITING))) {
            return refuse(context, token);
        }
        if (is_sign(token, "(") && is_any(previous, WRITING_FUNCTIONS)) {
            return refuse(context, previous);
        }
        end = is_sign(token, ";") ? end : rest.data;
    }
    return pr_keep(context->source, pr_text_trim((PrText){sql, (size_t)(end - sql)}));
}

bool statement_names(const char *sql, const char *name)
{
    PrText rest = pr_text_of(sql);
    for (Token token; token_next(&rest, &token);) {
        if (token_is(token, name)) {
            return true;
        }
    }
    return false;
}

bool statement_has_wildcard(const char *sql)
{
    static const char *const WILDCARDS[] = {"columns", "describe",    "summarize",
                                            "table",   "query_table", "pivot",
                                            "unpivot", "natural",     NULL};
    static const char *const BEFORE_STAR[] = {"select", "distinct", "all", ",", ".", ")", NULL};
    PrText rest = pr_text_of(sql);
    Token previous = {0};
    int bare_froms = 0; /* DuckDB takes FROM alone for SELECT * FROM */
    for (Token token; token_next(&rest, &token); previous = token) {
        bare_froms += token_is(token, "from") - token_is(token, "select");
        if (bare_froms > 0 || is_any(token, WILDCARDS) ||
            (is_sign(token, "*") && is_any(previous, BEFORE_STAR))) {
            return true;
        }
    }
    return false;
}

void statement_parameters(Context *context, const char *sql, Names *names)
{
    PrText rest = pr_text_of(sql);
    for (Token token; token_next(&rest, &token);) {
        const char *name = token.kind == TOKEN_PARAMETER
                               ? pr_keep(context->source, pr_text_after(token.text, 1))
                               : NULL;
        if (name != NULL && !names_have(*names, name)) {
            names_add(names, name);
        }
    }
}

const char *statement_run_probe(Context *context, const char *sql)
{
    PrText rest = pr_text_of(sql);
    Token previous = {0};
    if (!token_next(&rest, &previous) || !token_is(previous, "select")) {
        return NULL;
    }
    const char *from = NULL;
    const char *end = NULL;
    int depth = 0;
    for (Token token; token_next(&rest, &token); previous = token) {
        bool is_word = token.kind == TOKEN_WORD;
        bool is_from = is_word && token_is(token, "from") && !token_is(previous, "distinct");
        if (is_keyword(token, NOT_PLAIN) || (is_from && (depth > 0 || from != NULL))) {
            return NULL;
        }
        depth += is_sign(token, "(") - is_sign(token, ")");
        from = is_from ? token.text.data : from;
        if (end == NULL && from != NULL && depth == 0 && is_keyword(token, AFTER_WHERE)) {
            end = token.text.data;
        }
    }
    if (from == NULL) {
        return NULL;
    }
    end = end != NULL && end > from ? end : from + strlen(from);
    return pr_keep_format(context->source, "SELECT DISTINCT run_id %.*s", (int)(end - from), from);
}
