/* Rows held in memory. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "table/batch.h"
#include "table/schema.h"

typedef struct Table {
    Schema schema;
    PrValue **columns; /* columns[column][row]; text is interned */
    size_t rows;
    size_t capacity;
} Table;

/* Copies the schema. */
Table *table_create(const Schema *schema);
/* Accepts NULL. */
void table_destroy(Table *table);

void table_append(Table *table, const Batch *batch);
/* A value per column. */
void table_append_row(Table *table, const PrValue *row);
/* Drops the rows and keeps their memory. */
void table_clear(Table *table);

/* Pushes every row, in batches. */
bool table_replay(const Table *table, Sink sink, PrError *error);
/* A sink that appends to `table`. */
Sink table_sink(Table *table);

#endif
