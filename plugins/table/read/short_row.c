#include "table/read/short_row.h"

#include "table/read/cell_outline.h"

enum { ROWS_SEARCHED = 32, USUAL_FACTOR = 3 };

typedef enum Fit { FIT_UNKNOWN, FIT_ALIKE, FIT_UNLIKE } Fit;

static bool are_alike(CellOutline one, CellOutline other)
{
    if (isnan(one.size) || isnan(other.size)) {
        return isnan(one.size) && isnan(other.size);
    }
    return one.ending.size == other.ending.size && outline_starts(one.ending, other.ending) &&
           fmax(one.size, other.size) <= USUAL_FACTOR * fmin(one.size, other.size) + 1;
}

static Fit fit_under(const Block *block, size_t column, PrText cell)
{
    CellOutline outline = cell_outline(cell);
    const PrText *above = block->columns[column].cells;
    Fit fit = FIT_UNKNOWN;
    for (size_t row = block->row_count; row-- > 0 && block->row_count - row <= ROWS_SEARCHED;) {
        if (above[row].size > 0 && cell.size > 0) {
            if (are_alike(outline, cell_outline(above[row]))) {
                return FIT_ALIKE;
            }
            fit = FIT_UNLIKE;
        }
    }
    return fit;
}

bool short_row_is_shifted(const Block *block, const PrCsvRow *row)
{
    size_t missing = block->input->name_count - row->count;
    /* Between blanks, an empty cell leaves no trace, so it is as likely in any place. */
    bool is_suspect = block->input->separator == PR_CSV_BLANKS;
    size_t gap = row->count;
    while (gap > 0 && fit_under(block, gap - 1 + missing, row->cells[gap - 1]) == FIT_ALIKE) {
        gap--;
        if (is_suspect || fit_under(block, gap, row->cells[gap]) == FIT_UNLIKE) {
            return true;
        }
    }
    return false;
}
