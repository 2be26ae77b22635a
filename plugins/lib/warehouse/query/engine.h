/* What runs SQL over the curated tables: embedded DuckDB, or a Trino cluster. */
#ifndef LIB_WAREHOUSE_QUERY_ENGINE_H
#define LIB_WAREHOUSE_QUERY_ENGINE_H

#include <perfreport/kit.h>

typedef struct EngineTable {
    const char *name;
    const PrColumn *columns; /* times are timestamps in UTC, to the microsecond */
    size_t column_count;
    size_t later_count;   /* of columns just before the last, which older files lack */
    bool is_partitioned;  /* by its last column, run_date, in folders run_date=YYYY-MM-DD */
    const char *location; /* its folder, as file:///... or s3://...; absent until it has a row */
    /* The query must see only rows for which this holds, as the folder may also have rows of
     * unfinished or unselected runs. It may name benchmark_run_fact, unfiltered. NULL is all. */
    const char *condition;
    const char *const *files; /* for DuckDB: local copies of the files that it may see */
    size_t file_count;
} EngineTable;

/* Stands for $name in the SQL. */
typedef struct EngineParameter {
    const char *name;
    PrType type;
    PrValue value;
} EngineParameter;

typedef struct EngineQuery {
    const char *sql; /* one statement that only reads, without a final semicolon */
    const EngineParameter *parameters; /* exactly those that the SQL names */
    size_t parameter_count;
    const EngineTable *tables; /* those that the SQL or a condition names */
    size_t table_count;
    const char *result; /* the table name that the receiver is given */
} EngineQuery;

/* The first member of each engine's own struct. */
typedef struct Engine {
    /* May be called many times, and may fail after some rows were received. Column names and text
     * are interned. */
    bool (*query)(struct Engine *engine, const EngineQuery *query, const PrReceiver *receiver,
                  PrError *error);
    void (*close)(struct Engine *engine);
} Engine;

/* `files` are further Parquet files that SQL may read, by path or as the table `files`. They are
 * borrowed. */
Engine *embedded_open(PrSource *source, const PrFile *files, size_t file_count);

#endif
