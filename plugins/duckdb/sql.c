/* Quoting for SQL. */
#include "duckdb/duck.h"

#include <stdlib.h>

static void add_quoted(const PrHost *host, PrBuffer *sql, const char *text, char quote)
{
    const PrText mark = {&quote, 1};
    host->text->append(sql, mark);
    for (const char *c = text; *c != '\0'; c++) {
        if (*c == quote) {
            host->text->append(sql, mark);
        }
        host->text->append(sql, (PrText){c, 1});
    }
    host->text->append(sql, mark);
}

void sql_add_name(const PrHost *host, PrBuffer *sql, const char *name)
{
    add_quoted(host, sql, name, '"');
}

void sql_add_text(const PrHost *host, PrBuffer *sql, const char *text)
{
    add_quoted(host, sql, text, '\'');
}

void sql_add_path(const PrHost *host, PrBuffer *sql, const char *path)
{
    PrBuffer pattern = {0};
    /* "./" keeps "~x" and "s3://x" from meaning anything else. */
    host->text->append(&pattern, pr_text_of(path[0] == '/' ? "" : "./"));
    for (const char *c = path; *c != '\0'; c++) {
        host->text->append_format(&pattern, strchr("*?[", *c) != NULL ? "[%c]" : "%c", *c);
    }
    sql_add_text(host, sql, pattern.data);
    free(pattern.data);
}
