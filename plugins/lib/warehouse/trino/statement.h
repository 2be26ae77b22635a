/* The SQL that is sent to Trino. Release each with free(). */
#ifndef LIB_WAREHOUSE_TRINO_STATEMENT_H
#define LIB_WAREHOUSE_TRINO_STATEMENT_H

#include "lib/warehouse/query/engine.h"

/* The query with its tables' conditions and its parameters. `names` has each table's full name,
 * or NULL for one that has no files yet. NULL on failure. */
char *statement_for_query(const EngineQuery *query, const char *const *names, PrError *error);

/* Creates the table `name` over the files of `table`, unless it exists. */
char *statement_for_table(const EngineTable *table, const char *name, const char *comment);

#endif
