/* What can be told from a query's tokens. */
#ifndef LIB_WAREHOUSE_QUERY_STATEMENT_H
#define LIB_WAREHOUSE_QUERY_STATEMENT_H

#include "lib/warehouse/context.h"

/* The SQL without its final semicolons. Fails unless it is one statement that only reads. */
const char *statement_accept(Context *context, const char *sql);
/* Whether `name` occurs outside strings and comments. */
bool statement_names(const char *sql, const char *name);
/* Whether it may use columns without naming them, as SELECT * does. */
bool statement_has_wildcard(const char *sql);
/* Adds each name that follows a dollar sign, once. */
void statement_parameters(Context *context, const char *sql, Names *names);
/* A query for the runs whose rows pass the WHERE of a plain SELECT. NULL for any other statement.
 */
const char *statement_run_probe(Context *context, const char *sql);

#endif
