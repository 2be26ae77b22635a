/* Putting the rows of a table in order. */
#ifndef STAGES_ORDER_H
#define STAGES_ORDER_H

#include "table/table.h"

typedef struct OrderKey {
    size_t column;
    bool is_descending;
} OrderKey;

/* Negative if `a` comes first. Nulls come last either way. */
int order_compare(PrType type, bool is_descending, PrValue a, PrValue b);

/* The table's row numbers in a stable order. Release them with free(). */
size_t *order_rows(const Table *table, const OrderKey *keys, size_t key_count);

#endif
