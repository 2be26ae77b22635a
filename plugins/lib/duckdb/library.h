/* The part of DuckDB's C interface that is used here, and loading it.
 * It is declared afresh so that the build needs nothing of DuckDB's. `make test` also compiles
 * the wrapper against DuckDB's own header, which checks every signature below. */
#ifndef LIB_DUCKDB_LIBRARY_H
#define LIB_DUCKDB_LIBRARY_H

#include <perfreport/kit.h>

#ifdef CHECK_AGAINST_DUCKDB_HEADER
#include <duckdb.h>
#else
#include "lib/duckdb/library_types.h"
#endif

/* X(result, name without "duckdb_", parameters...) */
#define DUCKDB_CALLS(X)                                                                     \
    X(duckdb_state, create_config, duckdb_config *)                                         \
    X(duckdb_state, set_config, duckdb_config, const char *, const char *)                  \
    X(void, destroy_config, duckdb_config *)                                                \
    X(duckdb_state, open_ext, const char *, duckdb_database *, duckdb_config, char **)      \
    X(void, close, duckdb_database *)                                                       \
    X(duckdb_state, connect, duckdb_database, duckdb_connection *)                          \
    X(void, disconnect, duckdb_connection *)                                                \
    X(void, free, void *)                                                                   \
    X(duckdb_state, query, duckdb_connection, const char *, duckdb_result *)                \
    X(duckdb_state, prepare, duckdb_connection, const char *, duckdb_prepared_statement *)  \
    X(const char *, prepare_error, duckdb_prepared_statement)                               \
    X(duckdb_statement_type, prepared_statement_type, duckdb_prepared_statement)            \
    X(void, destroy_prepare, duckdb_prepared_statement *)                                   \
    X(duckdb_state, bind_parameter_index, duckdb_prepared_statement, idx_t *, const char *) \
    X(duckdb_state, bind_null, duckdb_prepared_statement, idx_t)                            \
    X(duckdb_state, bind_boolean, duckdb_prepared_statement, idx_t, bool)                   \
    X(duckdb_state, bind_int64, duckdb_prepared_statement, idx_t, int64_t)                  \
    X(duckdb_state, bind_double, duckdb_prepared_statement, idx_t, double)                  \
    X(duckdb_state, bind_timestamp, duckdb_prepared_statement, idx_t, duckdb_timestamp)     \
    X(duckdb_state, bind_varchar, duckdb_prepared_statement, idx_t, const char *)           \
    X(duckdb_state, execute_prepared_streaming, duckdb_prepared_statement, duckdb_result *) \
    X(const char *, result_error, duckdb_result *)                                          \
    X(void, destroy_result, duckdb_result *)                                                \
    X(idx_t, column_count, duckdb_result *)                                                 \
    X(const char *, column_name, duckdb_result *, idx_t)                                    \
    X(duckdb_logical_type, column_logical_type, duckdb_result *, idx_t)                     \
    X(duckdb_type, get_type_id, duckdb_logical_type)                                        \
    X(uint8_t, decimal_scale, duckdb_logical_type)                                          \
    X(duckdb_type, decimal_internal_type, duckdb_logical_type)                              \
    X(void, destroy_logical_type, duckdb_logical_type *)                                    \
    X(duckdb_data_chunk, fetch_chunk, duckdb_result)                                        \
    X(idx_t, data_chunk_get_size, duckdb_data_chunk)                                        \
    X(duckdb_vector, data_chunk_get_vector, duckdb_data_chunk, idx_t)                       \
    X(void, destroy_data_chunk, duckdb_data_chunk *)                                        \
    X(void *, vector_get_data, duckdb_vector)                                               \
    X(uint64_t *, vector_get_validity, duckdb_vector)                                       \
    X(duckdb_state, appender_create, duckdb_connection, const char *, const char *,         \
      duckdb_appender *)                                                                    \
    X(const char *, appender_error, duckdb_appender)                                        \
    X(duckdb_state, append_null, duckdb_appender)                                           \
    X(duckdb_state, append_bool, duckdb_appender, bool)                                     \
    X(duckdb_state, append_int64, duckdb_appender, int64_t)                                 \
    X(duckdb_state, append_double, duckdb_appender, double)                                 \
    X(duckdb_state, append_timestamp, duckdb_appender, duckdb_timestamp)                    \
    X(duckdb_state, append_varchar, duckdb_appender, const char *)                          \
    X(duckdb_state, appender_end_row, duckdb_appender)                                      \
    X(duckdb_state, appender_flush, duckdb_appender)                                        \
    X(duckdb_state, appender_destroy, duckdb_appender *)

#ifdef CHECK_AGAINST_DUCKDB_HEADER
#define DUCKDB_REDECLARE(result, name, ...) result duckdb_##name(__VA_ARGS__);
DUCKDB_CALLS(DUCKDB_REDECLARE)
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration. */
#define DUCKDB_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);

typedef struct DuckLibrary {
    DUCKDB_CALLS(DUCKDB_MEMBER)
} DuckLibrary;

/* Loads the copy that PERFREPORT_DUCKDB names, else duckdb/libduckdb.so in this plugin's folder,
 * else the system's. It stays loaded until the process ends. */
bool duck_library_load(DuckLibrary *library, PrError *error);

#endif
