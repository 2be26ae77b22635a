/* Turns the pages of a Trino result into typed columns, with the types that DuckDB's get. */
#ifndef LIB_WAREHOUSE_TRINO_RESULT_H
#define LIB_WAREHOUSE_TRINO_RESULT_H

#include <perfreport/kit.h>

/* Set the first three, and start the rest from zeros. */
typedef struct Result {
    const char *name;
    const PrReceiver *receiver; /* NULL drops the rows */
    PrColumn *columns;
    size_t column_count;
    bool is_open; /* the receiver has been told of the table; that waits for the first row */
} Result;

bool result_add_page(Result *result, const PrJson *page, PrError *error);
/* After the last page of a statement that succeeded. */
bool result_finish(Result *result, PrError *error);
void result_release(Result *result);

#endif
