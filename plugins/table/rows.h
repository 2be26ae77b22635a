/* The tables made from a file's rows: `rows` itself, and its summaries `columns` and `groups`. */
#ifndef TABLE_ROWS_H
#define TABLE_ROWS_H

#include <perfreport/plugin.h>

extern const PrTableSpec ROWS_TABLES[];

typedef struct Rows Rows;

/* `columns` is borrowed until rows_close. */
Rows *rows_open(const PrHost *host, PrSource *source, const PrColumn *columns, size_t count);
/* values[column][row], with interned text. False if the host wants no more. */
bool rows_add(Rows *rows, const PrValue *const *values, size_t row_count);
/* Writes the summaries, which count the rows in the report's period. Accepts NULL. */
void rows_close(Rows *rows);

#endif
