#include "stages/order.h"

#include "base/memory.h"
#include "table/value.h"

typedef struct Ordering {
    const Table *table;
    const OrderKey *keys;
    size_t key_count;
} Ordering;

int order_compare(PrType type, bool is_descending, PrValue a, PrValue b)
{
    bool is_reversed = is_descending && !pr_is_null(type, a) && !pr_is_null(type, b);
    return is_reversed ? value_compare(type, b, a) : value_compare(type, a, b);
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const Ordering *ordering = context;
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    for (size_t i = 0; i < ordering->key_count; i++) {
        OrderKey key = ordering->keys[i];
        const PrValue *values = ordering->table->columns[key.column];
        PrType type = ordering->table->schema.columns[key.column].type;
        int order = order_compare(type, key.is_descending, values[a], values[b]);
        if (order != 0) {
            return order;
        }
    }
    return (a > b) - (a < b);
}

size_t *order_rows(const Table *table, const OrderKey *keys, size_t key_count)
{
    Ordering ordering = {table, keys, key_count};
    size_t *rows = mem_allocate(table->rows, sizeof *rows);
    bool is_in_order = true;
    for (size_t row = 0; row < table->rows; row++) {
        rows[row] = row;
        is_in_order =
            is_in_order && (row == 0 || compare_rows(&rows[row - 1], &rows[row], &ordering) < 0);
    }
    if (!is_in_order) {
        qsort_r(rows, table->rows, sizeof *rows, compare_rows, &ordering);
    }
    return rows;
}
