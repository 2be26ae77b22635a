#include "lines.h"

#include "cells.h"

#include <stdlib.h>

void line_sorter_start(LineSorter *sorter, char separator, const Layout *layout)
{
    if (separator != sorter->separator) {
        sorter->header.size = 0;
    }
    sorter->separator = separator;
    sorter->layout = *layout;
    sorter->has_header = false;
    sorter->header_overruled = false;
}

void line_sorter_release(LineSorter *sorter)
{
    free(sorter->header.data);
    free(sorter->mended_cells);
}

PrText line_text(const PrCsvRow *row)
{
    return stripped(row->text, " \t\r,;\"");
}

bool line_is_driver_fault(PrText line)
{
    static const char *const MESSAGES[] = {"Unable to determine the device handle",
                                           "No devices were found", "NVIDIA-SMI has failed",
                                           "Failed to initialize NVML", "GPU is lost."};
    for (size_t i = 0; i < PR_COUNT(MESSAGES); i++) {
        if (pr_text_holds(line, MESSAGES[i])) {
            return true;
        }
    }
    return false;
}

static bool repeats_header(const LineSorter *sorter, const PrCsvRow *row)
{
    return pr_text_equal(row->text, pr_buffer_text(&sorter->header));
}

static bool take_header(LineSorter *sorter, const PrCsvRow *row)
{
    const Options *options = sorter->options;
    if (!repeats_header(sorter, row)) {
        if (!layout_from_header(row, sorter->separator, &sorter->named)) {
            return false;
        }
        sorter->header.size = 0;
        pr_append(&sorter->header, row->text);
    }
    bool is_overruled = sorter->named.width == options->columns.width;
    sorter->header_overruled |= is_overruled && !layout_equal(&sorter->named, &options->columns);
    sorter->layout = is_overruled ? options->columns : sorter->named;
    sorter->has_header = true;
    return true;
}

/* Old versions of amd-smi leave lists such as [0, 0] unquoted, so that they fall into cells. */
static const PrCsvRow *with_lists_joined(LineSorter *sorter, const PrCsvRow *row)
{
    sorter->mended_cells = pr_array_reserve(sorter->mended_cells, &sorter->mended_capacity,
                                            row->count, sizeof(PrText));
    sorter->mended = *row;
    sorter->mended.cells = sorter->mended_cells;
    sorter->mended.count = 0;
    bool in_list = false;
    for (size_t i = 0; i < row->count; i++) {
        PrText cell = row->cells[i];
        if (!in_list) {
            sorter->mended_cells[sorter->mended.count++] = cell;
        }
        in_list = (in_list || first_of(cell) == '[') && !pr_text_ends(cell, "]");
    }
    return &sorter->mended;
}

static Field first_field(const Layout *layout)
{
    Field field = 0;
    while (field < FIELD_COUNT && layout->cell[field] != 0) {
        field++;
    }
    return field;
}

/* The row from byte `at` of cell number `cell` on. */
static const PrCsvRow *rest_of_row(LineSorter *sorter, const PrCsvRow *row, size_t cell, size_t at)
{
    size_t count = row->count - cell;
    sorter->mended_cells =
        pr_array_reserve(sorter->mended_cells, &sorter->mended_capacity, count, sizeof(PrText));
    memcpy(sorter->mended_cells, row->cells + cell, count * sizeof(PrText));
    sorter->mended_cells[0] = pr_text_after(row->cells[cell], at);
    sorter->mended = *row;
    sorter->mended.cells = sorter->mended_cells;
    sorter->mended.count = count;
    return &sorter->mended;
}

/* The header that follows a piece of a sample in this row, or NULL. It is known by starting with
 * the same field as the header in force. */
static const PrCsvRow *header_after_cut(LineSorter *sorter, const PrCsvRow *row)
{
    enum { LONGEST_NAME = 48 };
    Field field = sorter->layout.width > 0 ? first_field(&sorter->layout) : FIELD_COUNT;
    Layout found;
    if (field == FIELD_COUNT || !layout_from_header(row, sorter->separator, &found) ||
        first_field(&found) != FIELD_COUNT) {
        return NULL;
    }
    bool has_digit = false;
    for (size_t cell = 0; cell < row->count && cell < sorter->layout.width; cell++) {
        PrText text = row->cells[cell];
        for (size_t at = 0; at < text.size; at++) {
            if (has_digit && is_letter(text.data[at]) && text.size - at <= LONGEST_NAME &&
                layout_from_header(rest_of_row(sorter, row, cell, at), sorter->separator, &found) &&
                first_field(&found) == field) {
                return &sorter->mended;
            }
            has_digit |= pr_is_digit(text.data[at]);
        }
    }
    return NULL;
}

static bool fits(const Layout *layout, const PrCsvRow *row)
{
    for (size_t i = layout->width; i < row->count; i++) {
        if (row->cells[i].size > 0) {
            return false;
        }
    }
    return layout->width > 0 && row->count >= layout->width && !row->open_quote;
}

static bool has_a_reading(const LineSorter *sorter, const PrCsvRow *row)
{
    const Layout *layout = &sorter->layout;
    for (Field field = FIRST_READING; field < READINGS_END; field++) {
        PrText cell = layout_cell(layout, row, field);
        CellReader reader = {field, 1, '.'};
        PrValue value;
        if (cell.size > 0 &&
            (pr_is_digit(cell.data[0]) || cell_read(&reader, cell, &value) != CELL_UNREADABLE)) {
            return true;
        }
    }
    return false;
}

static bool is_date(const LineSorter *sorter, PrText line)
{
    const char *format = sorter->options->time_format;
    PrTime time;
    return pr_parse_time(line, format, NULL, &time) || pr_date_order(line) == PR_ORDER_EITHER;
}

static bool has_numbers(const PrCsvRow *row)
{
    size_t numbers = 0;
    for (size_t i = 0; i < row->count; i++) {
        numbers += pr_is_digit(first_of(row->cells[i])) ? 1 : 0;
    }
    return numbers > 1;
}

static LineKind sort_other_line(const LineSorter *sorter, const PrCsvRow *row)
{
    PrText text = line_text(row);
    if (line_is_driver_fault(text)) {
        return LINE_DRIVER_FAULT;
    }
    if (!row->lacks_newline && is_date(sorter, text)) {
        return LINE_DATE;
    }
    bool is_dcgmi_units = sorter->separator == PR_CSV_BLANKS && is_one_of(row->cells[0], "ID");
    if (stripped(text, "-=_*+| ,;\t").size == 0 || first_of(text) == '#' || is_dcgmi_units) {
        return LINE_COMMENT;
    }
    if (sorter->layout.width == 0) {
        return has_numbers(row) ? LINE_BEFORE_HEADER : LINE_COMMENT;
    }
    return fits(&sorter->layout, row) || !has_numbers(row) ? LINE_NOT_A_SAMPLE : LINE_WRONG_WIDTH;
}

LineKind line_sort(LineSorter *sorter, const PrCsvRow **row)
{
    const Layout *layout = &sorter->layout;
    if (line_is_plain_sample(layout, *row)) {
        return LINE_SAMPLE;
    }
    if (sorter->has_header && repeats_header(sorter, *row)) {
        return LINE_HEADER;
    }
    const PrCsvRow *cells = *row;
    if (layout->tool == TOOL_AMD_METRIC && cells->count > layout->width) {
        cells = with_lists_joined(sorter, cells);
    }
    if (fits(layout, cells) && first_of(cells->cells[0]) != '#' && has_a_reading(sorter, cells)) {
        *row = cells;
        return LINE_SAMPLE;
    }
    /* A header that was cut short would pass for one with fewer columns. */
    bool may_be_header = !(*row)->lacks_newline || layout->width == 0;
    const PrCsvRow *appended = may_be_header ? header_after_cut(sorter, *row) : NULL;
    if (appended != NULL && take_header(sorter, appended)) {
        return LINE_HEADER_AFTER_CUT;
    }
    return may_be_header && take_header(sorter, *row) ? LINE_HEADER : sort_other_line(sorter, *row);
}
