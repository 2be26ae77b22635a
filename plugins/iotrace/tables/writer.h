/* Filling a table's rows by column name. What is not put stays null. */
#ifndef IOTRACE_TABLES_WRITER_H
#define IOTRACE_TABLES_WRITER_H

#include "iotrace/model/cells.h"

enum { MOST_COLUMNS = 32 };

typedef struct Writer {
    const Context *context;
    const PrTableSpec *spec;
    PrTable *table;
    size_t next; /* the likeliest column to be put next */
    PrValue row[MOST_COLUMNS];
} Writer;

/* False if the run does not use the table. There is nothing to release. */
bool writer_open(Writer *writer, const Context *context, const char *table);

/* For a column of numbers or flags; NaN is null. */
void writer_put(Writer *writer, const char *column, double number);
/* `text` may be NULL, and is borrowed until the row ends. */
void writer_put_text(Writer *writer, const char *column, const char *text);
void writer_put_time(Writer *writer, const char *column, PrTime time);
void writer_put_measures(Writer *writer, const Measures *measures);
void writer_end_row(Writer *writer);

#endif
