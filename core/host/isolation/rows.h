/* Batches on the wire. A text travels once, and afterwards by its number. */
#ifndef HOST_ISOLATION_ROWS_H
#define HOST_ISOLATION_ROWS_H

#include "host/isolation/wire.h"
#include "table/batch.h"
#include "table/schema.h"

/* One for each end of a connection. Start from all zeros. */
typedef struct RowCodec {
    PrDict *numbers;    /* the writer's: keys are interned pointers */
    const char **texts; /* the reader's */
    size_t text_count;
    PrValue *values;
    size_t value_capacity;
    const PrValue **columns;
    size_t column_capacity;
} RowCodec;

/* Fails if a text is not interned: its pointer might then come again with other content. */
bool rows_write(RowCodec *codec, Wire *wire, const Schema *schema, const Batch *batch,
                PrError *error);
/* The batch lasts until the next call. It is not to be used if the wire broke. */
Batch rows_read(RowCodec *codec, Wire *wire, const Schema *schema);
void rows_release(RowCodec *codec);

#endif
