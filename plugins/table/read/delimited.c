/* Rows of CSV, TSV and the like. */
#include "table/read/formats.h"
#include "table/read/head_sample.h"
#include "table/read/short_row.h"
#include "table/read/truncated_row.h"

/* With more short rows than this in a block, that is how the file is written. */
enum { FEW_SHORT_ROWS = 4 };

static const char *const TOTAL_WORDS[] = {"total", "totals", "grand total", "sum"};
static const char *const SUBTOTAL_WORDS[] = {"subtotal", "subtotals", "sub-total", "sub total"};

static size_t used_cells(const PrCsvRow *row)
{
    size_t used = row->count;
    while (used > 0 && row->cells[used - 1].size == 0) {
        used--;
    }
    return used;
}

/* Files that were joined end to end have the header again and again. */
static bool repeats_header(const Input *input, const PrCsvRow *row, size_t used)
{
    size_t same = 0;
    for (size_t i = 0; i < used && i < input->name_count; i++) {
        PrText cell = i == 0 ? pr_text_without_bom(row->cells[i]) : row->cells[i];
        if (cell.size > 0 && !pr_text_is(cell, input->names[i])) {
            return false;
        }
        same += cell.size > 0;
    }
    return same * 2 > input->name_count && input->header_line > 0;
}

/* Of the name that the cell is; or PR_NOT_FOUND. A number may as well be a value. */
static size_t place_of_name(const Input *input, PrText cell)
{
    for (size_t i = 0; cell.size > 0 && !pr_is_digit(cell.data[0]) && i < input->name_count; i++) {
        if (cell.data[0] == input->names[i][0] && pr_text_is(cell, input->names[i])) {
            return i;
        }
    }
    return PR_NOT_FOUND;
}

/* What is left of a row that was cut off, and then the header again. */
static bool ends_in_header(const Input *input, const PrCsvRow *row, size_t used)
{
    if (used < input->name_count || input->name_count < 2 || input->header_line == 0) {
        return false;
    }
    const PrText *cells = row->cells + used - input->name_count;
    size_t same = pr_text_ends(cells[0], input->names[0]);
    while (same > 0 && same < input->name_count && pr_text_is(cells[same], input->names[same])) {
        same++;
    }
    return same == input->name_count;
}

/* The rows under such a header would be read into the wrong columns. */
static bool reorders_header(const Input *input, const PrCsvRow *row, size_t used)
{
    size_t names = 0;
    bool has_moved = false;
    bool has_word = false; /* letters alone may be values */
    for (size_t i = 0; i < used; i++) {
        size_t place = place_of_name(input, row->cells[i]);
        bool is_new =
            place != PR_NOT_FOUND && (i == 0 || !pr_text_equal(row->cells[i], row->cells[i - 1]));
        names += is_new;
        has_word |= is_new && row->cells[i].size > 1;
        has_moved |= is_new && place != i;
    }
    return has_moved && has_word && names >= 2 && names * 2 > input->name_count &&
           input->header_line > 0;
}

static bool is_labelled(PrText label, const char *const *words, size_t count)
{
    label.size -= pr_text_ends(label, ":");
    for (size_t i = 0; i < count; i++) {
        if (pr_text_equal_any_case(label, pr_text_of(words[i]))) {
            return true;
        }
    }
    return false;
}

static bool is_total(PrText label)
{
    return is_labelled(label, TOTAL_WORDS, PR_COUNT(TOTAL_WORDS));
}

/* One that begins the file sums nothing in it: then the word names a line, as on a receipt. */
static bool is_subtotal(const Block *block, PrText label)
{
    if (block->input->name_count < 2 ||
        !is_labelled(label, SUBTOTAL_WORDS, PR_COUNT(SUBTOTAL_WORDS))) {
        return false;
    }
    return !block->starts_file ||
           (block->row_count > 0 && !pr_text_equal(block->columns[0].cells[0], label));
}

static bool is_last_row(const Block *block, PrText text, const PrCsvRow *row)
{
    if (!block->ends_file) {
        return false;
    }
    const char *end = text.data + text.size;
    const char *next = row->text.data + row->text.size;
    while (next < end && (pr_is_blank(*next) || *next == block->input->separator)) {
        next++;
    }
    return next >= end;
}

/* "total" may also be one more value of the first column, such as the name of a phase. */
static bool is_closing_total(const Block *block, PrText text, const PrCsvRow *row)
{
    if (block->input->name_count < 2 || !is_total(row->cells[0]) ||
        !is_last_row(block, text, row)) {
        return false;
    }
    const BlockColumn *first = &block->columns[0];
    for (size_t i = 0; i < first->count; i++) {
        if (is_total(first->cells[i])) {
            return false;
        }
    }
    return first->count > 0;
}

static void count_cells(Block *block)
{
    for (size_t i = 0; i < block->input->name_count; i++) {
        block->columns[i].count = block->row_count;
    }
}

/* Says why not, where that is a loss. */
static bool is_record(Block *block, PrText text, const PrCsvRow *row, size_t used)
{
    size_t width = block->input->name_count;
    count_cells(block);
    if (used == 0 || row_is_ruler(row) || repeats_header(block->input, row, used)) {
        return false;
    }
    if (pr_text_starts(row->text, "#") &&
        (row->count != width || pr_text_starts(row->text, "# "))) {
        return false;
    }
    if (ends_in_header(block->input, row, used)) {
        block_skip(block, row->line, "a row is cut off, and the header follows in its line");
    } else if (reorders_header(block->input, row, used)) {
        block_fail(block, row->line,
                   "another header starts here, with the columns in another order; split the file "
                   "at this line, and give both parts as paths");
    } else if (used > width) {
        block_skip(block, row->line, "%zu cells under %zu column names; is a separator unquoted?",
                   used, width);
    } else if (row->count < width && row->lacks_newline && block->padded.count == 0) {
        block_skip(block, row->line, "the last line stops after %zu of %zu cells", row->count,
                   width);
    } else if (row->count == 1 && width > 1) {
        block_skip(block, row->line, "no separator in a table of %zu columns", width);
    } else if (is_closing_total(block, text, row)) {
        block_skip(block, row->line, "a closing row of totals");
    } else if (is_subtotal(block, row->cells[0])) {
        block_skip(block, row->line, "a row of subtotals");
    } else if (row->count < width && short_row_is_shifted(block, row)) {
        block_skip(block, row->line,
                   "%zu cells under %zu column names, and it is not clear which %s", row->count,
                   width, row->count + 1 == width ? "is missing" : "are missing");
    } else {
        return true;
    }
    return false;
}

/* Most rows are full, and start with what no ruler, comment, header or subtotal does. */
static bool is_plainly_record(const Block *block, const PrCsvRow *row)
{
    const Input *input = block->input;
    if (row->count != input->name_count || row->cells[0].size == 0 || block->ends_file) {
        return false;
    }
    char first = row->cells[0].data[0];
    PrText last = row->cells[row->count - 1];
    if (last.size > 0 && !pr_is_digit(last.data[0]) &&
        (place_of_name(input, last) != PR_NOT_FOUND ||
         place_of_name(input, row->cells[0]) != PR_NOT_FOUND)) {
        return false;
    }
    return first != input->names[0][0] && first >= '0' &&
           (first <= '9' ||
            (first != ':' && first != '=' && first <= 'z' && pr_lower(first) != 's'));
}

/* The block has room, and count_cells follows. Every column gets a cell, so none needs its `rows`.
 */
static inline __attribute__((always_inline)) void add_row(Block *block, PrText text,
                                                          const PrCsvRow *row)
{
    size_t width = block->input->name_count;
    size_t index = block->row_count++;
    block->lines[index] = row->line;
    if (row->count < width) {
        oddity_count(&block->padded, row->line);
    }
    /* The splitter reuses the place where it unquotes cells, which it does to whole rows. */
    const PrText *cells = row->cells;
    bool is_in_text = (uintptr_t)cells->data - (uintptr_t)text.data < text.size;
    BlockColumn *columns = block->columns;
    if (is_in_text && row->count >= width) {
        for (size_t i = 0; i < width; i++) {
            columns[i].cells[index] = cells[i];
        }
    } else {
        for (size_t i = 0; i < width; i++) {
            columns[i].cells[index] = block_keep(block, i < row->count ? cells[i] : (PrText){0});
        }
    }
}

/* A logger that was killed and started again leaves a short row, which may be cut as well. */
static void add_unusual_row(Block *block, PrText text, const PrCsvRow *row)
{
    size_t width = block->input->name_count;
    add_row(block, text, row);
    char last = row->text.data[row->text.size - 1];
    bool stops = row->lacks_newline ? row->count <= width && !pr_is_blank(last)
                                    : row->count < width && block->padded.count <= FEW_SHORT_ROWS;
    if (stops && last != '"') {
        count_cells(block);
        truncated_row_check(block, row->count - 1);
    }
}

void delimited_split(Block *block, PrText text)
{
    const Input *input = block->input;
    if (input->widths != NULL) {
        text = fixed_width_separate(input->widths, text, &block->separated);
    }
    block->text = text;
    for (size_t i = 0; i < input->name_count; i++) {
        block_column(block, pr_text_of(input->names[i]));
    }
    int64_t first_data_line = block->starts_file ? input->data_line - 1 : 0;
    PrCsv *csv = splitter_for(block->settings, input->separator);
    pr_csv_start(csv, text, 0);
    const PrCsvRow *rows;
    for (size_t count; (count = pr_csv_next(csv, &rows)) > 0;) {
        block_reserve(block, count, input->name_count);
        for (const PrCsvRow *row = rows; row < rows + count; row++) {
            if (row->open_quote) {
                block_fail(block, row->line,
                           "a quote is never closed; close it, or set quotes = no");
            } else if (row->line >= first_data_line && is_plainly_record(block, row)) {
                add_row(block, text, row);
            } else if (row->line >= first_data_line &&
                       is_record(block, text, row, used_cells(row))) {
                add_unusual_row(block, text, row);
            }
        }
        count_cells(block);
    }
    pr_csv_destroy(csv);
}
