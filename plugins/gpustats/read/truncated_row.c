/* A logger that is killed stops anywhere, and the start of a number is still a number. */
#include "truncated_row.h"

#include "cells.h"
#include "lines.h"

enum { BYTES_COMPARED = 64 << 10 };

/* What the last cells of some rows have in common. */
typedef struct Endings {
    size_t count;
    size_t fewest_bytes;
    size_t fewest_decimals;
    size_t most_decimals;
    bool always_has_unit;
    bool continues_last; /* one of them starts with the last row's cell, and goes on */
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
    size_t decimals = point != NULL ? number.size - (size_t)(point - number.data) - 1 : 0;
    bool has_unit = unit_size > 0 && cell.data[number.size] != decimal_mark;
    return (Endings){1, cell.size, decimals, decimals, .always_has_unit = has_unit};
}

static void add_ending(Endings *all, Endings one)
{
    if (all->count++ == 0) {
        *all = one;
    }
    all->fewest_bytes = smaller(all->fewest_bytes, one.fewest_bytes);
    all->fewest_decimals = smaller(all->fewest_decimals, one.fewest_decimals);
    all->most_decimals =
        one.most_decimals > all->most_decimals ? one.most_decimals : all->most_decimals;
    all->always_has_unit &= one.always_has_unit;
    all->continues_last |= one.continues_last;
}

static Endings endings_before(const Log *log, const Layout *layout, PrText text, PrText last)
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
                Endings ending = ending_of(cell, log->decimal_mark);
                ending.continues_last =
                    cell.size > last.size && memcmp(cell.data, last.data, last.size) == 0;
                add_ending(&endings, ending);
            }
        }
    }
    pr_csv_destroy(csv);
    return endings;
}

/* More than any GPU reads, so that 87% cannot be the start of a longer number. */
static double ceiling_of(Field field)
{
    static const struct {
        const char *unit;
        double ceiling;
    } CEILINGS[] = {{"%", 100}, {"°C", 150}, {"W", 3000}, {"MHz", 4000}};
    bool has_none = field == FIELD_FAN || field == FIELD_CLOCK_MEMORY;
    for (size_t i = 0; !has_none && i < PR_COUNT(CEILINGS); i++) {
        if (pr_text_is(pr_text_of(SAMPLE_COLUMNS[field].unit), CEILINGS[i].unit)) {
            return CEILINGS[i].ceiling;
        }
    }
    return INFINITY;
}

static RowState state_of_number(Field field, double number, Endings usual, Endings own)
{
    if (own.always_has_unit) {
        return ROW_WHOLE;
    }
    if (own.fewest_decimals < usual.fewest_decimals || usual.always_has_unit) {
        return ROW_CUT;
    }
    bool can_go_on = own.most_decimals < usual.most_decimals ||
                     (own.most_decimals == 0 && number != 0 && number * 10 <= ceiling_of(field));
    return can_go_on ? ROW_IN_DOUBT : ROW_WHOLE;
}

static bool has_fixed_size(Field field, PrText cell)
{
    return field == FIELD_TIME || field == FIELD_UUID || field == FIELD_BUS ||
           field == FIELD_SERIAL || (field == FIELD_REASONS && pr_text_starts(cell, "0x"));
}

Field last_field(const Layout *layout)
{
    Field field = 0;
    while (field < FIELD_COUNT && layout->cell[field] != (int)layout->width - 1) {
        field++;
    }
    return field;
}

RowState last_row_state(const Log *log, const Layout *layout, PrText text, const PrCsvRow *row)
{
    PrText cell = row->cells[row->count - 1];
    Field field = last_field(layout);
    if (row->count > layout->width || field == NO_FIELD || pr_text_ends(row->text, "\"") ||
        pr_text_ends(text, "\r")) {
        return ROW_WHOLE;
    }
    CellReader reader = {field, layout->scale[field], log->decimal_mark};
    PrValue value = {0};
    if (cell.size == 0 ||
        (field_is_reading(field) && cell_read(&reader, cell, &value) == CELL_UNREADABLE)) {
        return ROW_CUT;
    }
    if (cell_absence(cell) != CELL_VALUE) {
        return ROW_WHOLE;
    }
    Endings usual = endings_before(log, layout, text, cell);
    if (has_fixed_size(field, cell)) {
        return cell.size < usual.fewest_bytes ? ROW_CUT : ROW_WHOLE;
    }
    if (!field_is_reading(field)) {
        return usual.continues_last ? ROW_CUT : ROW_WHOLE;
    }
    if (field == FIELD_REASONS) {
        return value.integer != 0 || usual.continues_last ? ROW_IN_DOUBT : ROW_WHOLE;
    }
    return SAMPLE_COLUMNS[field].type == PR_REAL
               ? state_of_number(field, value.real, usual, ending_of(cell, log->decimal_mark))
               : ROW_WHOLE;
}
