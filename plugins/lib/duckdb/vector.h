/* One column of a DuckDB result as perfreport values. */
#ifndef LIB_DUCKDB_VECTOR_H
#define LIB_DUCKDB_VECTOR_H

#include "lib/duckdb/database.h"

typedef struct VectorReader {
    PrColumn column;
    bool is_readable;    /* if not, the query must cast the column to text */
    duckdb_type storage; /* how the cells are laid out */
    double divisor;      /* of a decimal's stored integer; otherwise 0 */
    PrTime tick;         /* what 1 means in a stored time */
    int64_t unfit;       /* cells that were out of range, and became null */
} VectorReader;

VectorReader vector_reader(const Duck *duck, duckdb_result *result, size_t column);
void vector_read(const Duck *duck, VectorReader *reader, duckdb_vector vector, size_t rows,
                 PrValue *values);

#endif
