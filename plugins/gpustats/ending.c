#include "ending.h"

#include "cells.h"
#include "words.h"

static RowEnding ending_of(const PrCsvRow *row)
{
    PrText cell = row->cells[row->count - 1];
    size_t unit_size = cell_suffix(cell).size;
    size_t number_size = cell.size - unit_size;
    const char *point = memchr(cell.data, '.', number_size);
    return (RowEnding){
        .width = row->count,
        .fewest_bytes = cell.size,
        .fewest_decimals = point != NULL ? number_size - (size_t)(point - cell.data) - 1 : 0,
        .always_has_unit = unit_size > 0,
    };
}

static bool has_last_value(const PrCsvRow *row)
{
    return cell_absence(row->cells[row->count - 1]) == CELL_VALUE;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

void ending_add(RowEnding *ending, const PrCsvRow *row)
{
    if (!has_last_value(row)) {
        return;
    }
    RowEnding seen = ending_of(row);
    if (ending->width != seen.width) {
        *ending = seen;
    }
    ending->fewest_bytes = smaller(ending->fewest_bytes, seen.fewest_bytes);
    ending->fewest_decimals = smaller(ending->fewest_decimals, seen.fewest_decimals);
    ending->always_has_unit &= seen.always_has_unit;
}

bool ending_is_short(const RowEnding *ending, const PrCsvRow *row, Field field)
{
    if (ending->width != row->count || field == NO_FIELD) {
        return false;
    }
    RowEnding seen = ending_of(row);
    if (field_is_reading(field) && SAMPLE_COLUMNS[field].type == PR_REAL) {
        return has_last_value(row) && (seen.fewest_decimals < ending->fewest_decimals ||
                                       (ending->always_has_unit && !seen.always_has_unit));
    }
    bool has_fixed_size = field == FIELD_TIME || field == FIELD_UUID || field == FIELD_BUS ||
                          field == FIELD_SERIAL || field == FIELD_REASONS;
    return seen.fewest_bytes == 0 ||
           (has_fixed_size && has_last_value(row) && seen.fewest_bytes < ending->fewest_bytes);
}
