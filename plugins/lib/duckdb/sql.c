/* Quoting for SQL. */
#include "lib/duckdb/duck.h"

#include <stdlib.h>

static void add_quoted(PrBuffer *sql, const char *text, char quote)
{
    const PrText mark = {&quote, 1};
    pr_append(sql, mark);
    for (const char *c = text; *c != '\0'; c++) {
        if (*c == quote) {
            pr_append(sql, mark);
        }
        pr_append(sql, (PrText){c, 1});
    }
    pr_append(sql, mark);
}

void sql_add_name(PrBuffer *sql, const char *name)
{
    add_quoted(sql, name, '"');
}

void sql_add_text(PrBuffer *sql, const char *text)
{
    add_quoted(sql, text, '\'');
}

void sql_add_path(PrBuffer *sql, const char *path)
{
    PrBuffer pattern = {0};
    /* "./" keeps "~x" and "s3://x" from meaning anything else. */
    pr_append(&pattern, pr_text_of(path[0] == '/' ? "" : "./"));
    for (const char *c = path; *c != '\0'; c++) {
        pr_append_format(&pattern, strchr("*?[", *c) != NULL ? "[%c]" : "%c", *c);
    }
    sql_add_text(sql, pattern.data);
    free(pattern.data);
}
