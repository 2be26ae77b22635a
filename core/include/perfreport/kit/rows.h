/* Filling a table's rows by column name. Part of <perfreport/kit.h>. */
#ifndef PERFREPORT_KIT_ROWS_H
#define PERFREPORT_KIT_ROWS_H

#include "../plugin.h"

/* The row being filled. What is not put stays null. It lies in the source's arena. */
typedef struct PrRow PrRow;

/* Opens a table whose `spec` declares its columns. */
PrRow *pr_row_open(PrSource *source, const PrTableSpec *spec);

/* `column` must be declared. Putting them in their declared order is fastest. */
void pr_row_put(PrRow *row, const char *column, PrValue value);
/* For a column of reals, integers or flags. NaN is null. */
void pr_row_number(PrRow *row, const char *column, double number);
/* `text` may be NULL, and is borrowed until the row ends. */
void pr_row_text(PrRow *row, const char *column, const char *text);
void pr_row_time(PrRow *row, const char *column, PrTime time);

/* Adds the row to its table and starts the next. False if the host wants no more. */
bool pr_row_end(PrRow *row);

#endif
