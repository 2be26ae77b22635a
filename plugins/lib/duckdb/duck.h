/* DuckDB for plugins: an in-memory database that reads and writes Parquet and runs SQL.
 * The library is loaded by the first duck_open, so a plugin runs without it until then.
 * A Duck and its appenders are for one thread at a time. */
#ifndef LIB_DUCKDB_DUCK_H
#define LIB_DUCKDB_DUCK_H

#include <perfreport/kit.h>

typedef struct Duck Duck;

/* All that SQL may read or write. */
typedef struct DuckConfinement {
    const char *const *folders;
    size_t folder_count;
    const char *const *files;
    size_t file_count;
} DuckConfinement;

/* The database uses -j threads and UTC, and never loads an extension. With a `confinement`,
 * its settings are locked too. NULL on failure; if the library is missing, the message says how
 * to get it. */
Duck *duck_open(const DuckConfinement *confinement, PrError *error);
/* Accepts NULL. */
void duck_close(Duck *duck);

/* Runs any number of statements and drops their results. */
bool duck_run(Duck *duck, const char *sql, PrError *error);

/* With a name it fills $name, if the statement has that; without, the n-th fills $n or the
 * n-th "?". A time is bound as a TIMESTAMP in UTC, to the microsecond. */
typedef struct DuckParameter {
    const char *name;
    PrType type;
    PrValue value;
} DuckParameter;

typedef struct DuckQuery {
    const char *sql; /* one statement */
    const DuckParameter *parameters;
    size_t parameter_count;
    const char *table; /* the name the receiver is given */
    /* Counts times outside the years 1678 to 2261, which become null. If NULL, they fail. */
    int64_t *unfit_times;
    bool only_reads; /* refuses any statement but a SELECT */
} DuckQuery;

/* Streams the result to `receiver`, which must not use `duck`. Column names are interned.
 *   integers               PR_INT; a value beyond 64 signed bits fails
 *   floats and decimals    PR_REAL
 *   intervals              PR_REAL in "s", with 30 days to the month
 *   dates and timestamps   PR_TIME; one without a zone is taken as UTC
 *   booleans               PR_BOOL
 *   everything else        PR_TEXT, as DuckDB prints it
 * A query can fail after some rows were received. */
bool duck_query(Duck *duck, const DuckQuery *query, const PrReceiver *receiver, PrError *error);
/* Counts the rows of `from`, which is what follows FROM in a SELECT. */
bool duck_count(Duck *duck, const char *from, int64_t *count, PrError *error);

typedef struct DuckAppender DuckAppender;

/* Creates `table` unless it exists, with BIGINT, DOUBLE, TIMESTAMP (UTC, microseconds), BOOLEAN
 * and VARCHAR columns. `columns` is borrowed until the appender is closed. NULL on failure. */
DuckAppender *duck_appender_open(Duck *duck, const char *table, const PrColumn *columns,
                                 size_t column_count, PrError *error);
/* A value per column. */
bool duck_append(DuckAppender *appender, const PrValue *row, PrError *error);
/* Queries see the rows once this has succeeded. */
bool duck_appender_flush(DuckAppender *appender, PrError *error);
/* Call before duck_close. Accepts NULL. */
void duck_appender_close(DuckAppender *appender);

/* Append to SQL: the name of a table or column; a text constant; and a text constant that a
 * reader such as read_parquet takes for exactly this local file, whatever characters it has. */
void sql_add_name(PrBuffer *sql, const char *name);
void sql_add_text(PrBuffer *sql, const char *text);
void sql_add_path(PrBuffer *sql, const char *path);

#endif
