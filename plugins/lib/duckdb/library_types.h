/* Types of DuckDB's stable C interface, under DuckDB's names. Include "lib/duckdb/library.h". */
#ifndef LIB_DUCKDB_LIBRARY_TYPES_H
#define LIB_DUCKDB_LIBRARY_TYPES_H

#include <stdint.h>

typedef uint64_t idx_t;

typedef enum { DuckDBSuccess, DuckDBError } duckdb_state;
typedef enum { DUCKDB_STATEMENT_TYPE_SELECT = 1 } duckdb_statement_type;

typedef enum {
    DUCKDB_TYPE_BOOLEAN = 1,
    DUCKDB_TYPE_TINYINT = 2,
    DUCKDB_TYPE_SMALLINT = 3,
    DUCKDB_TYPE_INTEGER = 4,
    DUCKDB_TYPE_BIGINT = 5,
    DUCKDB_TYPE_UTINYINT = 6,
    DUCKDB_TYPE_USMALLINT = 7,
    DUCKDB_TYPE_UINTEGER = 8,
    DUCKDB_TYPE_UBIGINT = 9,
    DUCKDB_TYPE_FLOAT = 10,
    DUCKDB_TYPE_DOUBLE = 11,
    DUCKDB_TYPE_TIMESTAMP = 12,
    DUCKDB_TYPE_DATE = 13,
    DUCKDB_TYPE_INTERVAL = 15,
    DUCKDB_TYPE_HUGEINT = 16,
    DUCKDB_TYPE_VARCHAR = 17,
    DUCKDB_TYPE_DECIMAL = 19,
    DUCKDB_TYPE_TIMESTAMP_S = 20,
    DUCKDB_TYPE_TIMESTAMP_MS = 21,
    DUCKDB_TYPE_TIMESTAMP_NS = 22,
    DUCKDB_TYPE_TIMESTAMP_TZ = 31
} duckdb_type;

typedef struct OpaqueConfig *duckdb_config;
typedef struct OpaqueDatabase *duckdb_database;
typedef struct OpaqueConnection *duckdb_connection;
typedef struct OpaquePreparedStatement *duckdb_prepared_statement;
typedef struct OpaqueLogicalType *duckdb_logical_type;
typedef struct OpaqueDataChunk *duckdb_data_chunk;
typedef struct OpaqueVector *duckdb_vector;
typedef struct OpaqueAppender *duckdb_appender;

typedef struct {
    idx_t private_counts[3];
    void *private_pointers[3];
} duckdb_result;

typedef struct {
    int64_t micros;
} duckdb_timestamp;

typedef struct {
    int32_t months;
    int32_t days;
    int64_t micros;
} duckdb_interval;

typedef struct {
    uint64_t lower;
    int64_t upper;
} duckdb_hugeint;

/* Text that fits `inlined` is stored there. */
typedef struct {
    union {
        struct {
            uint32_t length;
            char prefix[4];
            char *ptr;
        } pointer;
        struct {
            uint32_t length;
            char inlined[12];
        } inlined;
    } value;
} duckdb_string_t;

#endif
