/* A logger that is killed stops anywhere, and the start of a number is still a number. */
#include "truncated_row.h"

#include "cells.h"
#include "lines.h"

enum { BYTES_COMPARED = 64 << 10 };

/* A cut number may have been a little larger than any before it. */
static const double HEADROOM = 1.25;

/* What the last cells of some rows have in common. */
typedef struct Endings {
    size_t count;
    size_t fewest_bytes;
    size_t fewest_decimals;
    bool always_has_unit;
    double largest;
} Endings;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static Endings ending_of(PrText cell, char decimal_mark)
{
    size_t unit_size = cell_suffix(cell).size;
    PrText number = {cell.data, cell.size - unit_size};
    const char *point = memchr(number.data, decimal_mark, number.size);
    Endings ending = {
        .count = 1,
        .fewest_bytes = cell.size,
        .fewest_decimals = point != NULL ? number.size - (size_t)(point - number.data) - 1 : 0,
        .always_has_unit = unit_size > 0,
    };
    pr_parse_local_number(number, decimal_mark, &ending.largest);
    return ending;
}

static void add_ending(Endings *all, Endings one)
{
    if (all->count++ == 0) {
        *all = one;
    }
    all->fewest_bytes = smaller(all->fewest_bytes, one.fewest_bytes);
    all->fewest_decimals = smaller(all->fewest_decimals, one.fewest_decimals);
    all->always_has_unit &= one.always_has_unit;
    all->largest = fmax(all->largest, one.largest);
}

static Endings endings_before(const Log *log, const Layout *layout, PrText text)
{
    if (text.size > BYTES_COMPARED) {
        text = pr_text_after(text, text.size - BYTES_COMPARED);
        pr_text_cut(&text, '\n');
    }
    Endings endings = {0};
    PrCsv *csv = pr_csv_create(log->separator, PR_CSV_QUOTES_IN_LINE);
    pr_csv_start(csv, text, 0);
    const PrCsvRow *rows;
    for (size_t count; (count = pr_csv_next(csv, &rows)) > 0;) {
        for (const PrCsvRow *row = rows; row < rows + count; row++) {
            PrText cell = row->cells[row->count - 1];
            if (!row->lacks_newline && line_is_plain_sample(layout, row) &&
                cell_absence(cell) == CELL_VALUE) {
                add_ending(&endings, ending_of(cell, log->decimal_mark));
            }
        }
    }
    pr_csv_destroy(csv);
    return endings;
}

static RowState state_of_number(Endings usual, Endings own)
{
    if (own.fewest_decimals < usual.fewest_decimals ||
        (usual.always_has_unit && !own.always_has_unit)) {
        return ROW_CUT;
    }
    if (own.fewest_decimals > 0 || own.always_has_unit || own.largest == 0) {
        return ROW_WHOLE;
    }
    return own.largest * 10 <= usual.largest * HEADROOM ? ROW_CUT : ROW_IN_DOUBT;
}

static bool has_fixed_size(Field field)
{
    return field == FIELD_TIME || field == FIELD_UUID || field == FIELD_BUS ||
           field == FIELD_SERIAL || field == FIELD_REASONS;
}

RowState last_row_state(const Log *log, const Layout *layout, PrText text, const PrCsvRow *row)
{
    PrText cell = row->cells[row->count - 1];
    Field field = 0;
    while (field < FIELD_COUNT && layout->cell[field] != (int)row->count - 1) {
        field++;
    }
    if (row->count > layout->width || field == NO_FIELD) {
        return ROW_WHOLE;
    }
    CellReader reader = {field, layout->scale[field], log->decimal_mark};
    PrValue value;
    if (cell.size == 0 ||
        (field_is_reading(field) && cell_read(&reader, cell, &value) == CELL_UNREADABLE)) {
        return ROW_CUT;
    }
    if (cell_absence(cell) != CELL_VALUE) {
        return ROW_WHOLE;
    }
    Endings usual = endings_before(log, layout, text);
    if (field_is_reading(field) && SAMPLE_COLUMNS[field].type == PR_REAL) {
        return state_of_number(usual, ending_of(cell, log->decimal_mark));
    }
    return has_fixed_size(field) && cell.size < usual.fewest_bytes ? ROW_CUT : ROW_WHOLE;
}
