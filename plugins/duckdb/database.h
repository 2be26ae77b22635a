/* What the wrapper's own files share. Plugins include "duckdb/duck.h". */
#ifndef DUCKDB_DATABASE_H
#define DUCKDB_DATABASE_H

#include "duckdb/duck.h"
#include "duckdb/library.h"

struct Duck {
    const PrHost *host;
    DuckLibrary library;
    duckdb_database database;
    duckdb_connection connection;
};

/* Fails with DuckDB's `message`, which may be NULL, put on one line. */
bool duck_fail(const Duck *duck, const char *message, PrError *error);

duckdb_timestamp duck_timestamp(PrTime time);

#endif
