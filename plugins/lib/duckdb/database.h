/* What the wrapper's own files share. Plugins include "lib/duckdb/duck.h". */
#ifndef LIB_DUCKDB_DATABASE_H
#define LIB_DUCKDB_DATABASE_H

#include "lib/duckdb/duck.h"
#include "lib/duckdb/library.h"

struct Duck {
    DuckLibrary library;
    duckdb_database database;
    duckdb_connection connection;
};

/* Fails with DuckDB's `message`, which may be NULL, put on one line. */
bool duck_fail(const char *message, PrError *error);

duckdb_timestamp duck_timestamp(PrTime time);

#endif
