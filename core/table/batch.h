/* Rows in transit. */
#ifndef TABLE_BATCH_H
#define TABLE_BATCH_H

#include <perfreport/types.h>

enum { BATCH_ROWS = 2048 };

/* columns[column][row], for 1 to BATCH_ROWS rows. Borrowed for the call; text is interned. */
typedef struct Batch {
    const PrValue *const *columns;
    size_t rows;
} Batch;

/* Whatever takes batches. */
typedef struct Sink {
    void *context;
    bool (*push)(void *context, const Batch *batch, PrError *error);
} Sink;

/* BATCH_ROWS nulls, shared and lasting. */
const PrValue *batch_nulls(PrType type);

#endif
