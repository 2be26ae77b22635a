#include "cells.h"

#include "ascii.h"

enum { LONGEST_SUFFIX = 15, MASK_DIGITS = 16 };

PrText cell_trimmed(PrText cell)
{
    static const char SPACE[] = "\u00a0";
    cell = pr_text_trim(cell);
    while (pr_text_starts(cell, SPACE)) {
        cell = pr_text_trim(pr_text_after(cell, strlen(SPACE)));
    }
    while (pr_text_ends(cell, SPACE)) {
        cell = pr_text_trim((PrText){cell.data, cell.size - strlen(SPACE)});
    }
    return cell;
}

CellKind cell_absence(PrText cell)
{
    if (cell.size == 0 || pr_text_is(cell, "[N/A]") || pr_text_is(cell, "N/A") ||
        pr_text_is(cell, "-")) {
        return CELL_MISSING;
    }
    if (cell.data[0] == '[' && cell.data[cell.size - 1] == ']') {
        if (is_one_of(cell, "[GPU is lost]|[GPU requires reset]")) {
            return CELL_LOST;
        }
        return is_one_of(cell, "[Unknown Error]") ? CELL_ERROR : CELL_MISSING;
    }
    if (pr_is_digit(cell.data[0])) {
        return CELL_VALUE;
    }
    if (is_one_of(cell, "ERR!")) {
        return CELL_ERROR;
    }
    return is_one_of(cell, "N/A|#N/A|NA|NaN|null|None|Not Supported") ? CELL_MISSING : CELL_VALUE;
}

PrText cell_suffix(PrText cell)
{
    size_t end = cell.size;
    while (end > 0 && !pr_is_digit(cell.data[end - 1])) {
        end--;
    }
    return pr_text_after(cell, end);
}

/* Rounded, so that 0.998 of a whole is 99.8% and not a hair more. */
static double scaled(double number, double scale)
{
    static const double FINEST = 1e6;
    return scale == 1 ? number : rint(number * scale * FINEST) / FINEST;
}

static bool read_number(const CellReader *reader, PrText cell, double *number)
{
    /* rocm-smi writes clocks as "(1700Mhz)". In a ledger brackets would mean a minus. */
    if (pr_text_ends(cell, "hz)") || pr_text_ends(cell, "Hz)")) {
        cell = stripped(cell, "()");
    }
    PrText suffix = cell_suffix(cell);
    PrText digits = {cell.data, cell.size - suffix.size};
    PrText unit = cell_trimmed(suffix);
    double scale = unit.size > 0 ? field_unit_size(reader->field, unit) : reader->scale;
    if (!pr_parse_local_number(digits, reader->decimal_mark, number)) {
        return false;
    }
    *number = scaled(*number, scale);
    return isfinite(*number);
}

/* dmon and amd-smi give the share of the interval for which it held. */
static bool read_flag(const CellReader *reader, PrText cell, int64_t *flag)
{
    double share;
    if (is_one_of(cell, "Active|THROTTLED|true|yes")) {
        *flag = 1;
    } else if (is_one_of(cell, "Not Active|UNTHROTTLED|false|no")) {
        *flag = 0;
    } else if (pr_parse_local_number(stripped(cell, "% "), reader->decimal_mark, &share)) {
        *flag = share > 0;
    } else {
        return false;
    }
    return true;
}

/* nvidia-smi writes it in hexadecimal, and dcgmi in decimal. */
static bool read_mask(PrText cell, int64_t *mask)
{
    if (!pr_text_starts(cell, "0x") && !pr_text_starts(cell, "0X")) {
        return pr_parse_integer(cell, mask);
    }
    uint64_t bits = 0;
    PrText digits = pr_text_after(cell, strlen("0x"));
    for (size_t i = 0; i < digits.size; i++) {
        char digit = digits.data[i];
        char letter = (char)(digit | ' ');
        if (!pr_is_digit(digit) && (letter < 'a' || letter > 'f')) {
            return false;
        }
        bits = bits << 4 | (uint64_t)(pr_is_digit(digit) ? digit - '0' : letter - 'a' + 10);
    }
    *mask = (int64_t)bits;
    return digits.size > 0 && digits.size <= MASK_DIGITS && bits <= INT64_MAX;
}

CellKind cell_read(const CellReader *reader, PrText cell, PrValue *value)
{
    PrType type = SAMPLE_COLUMNS[reader->field].type;
    cell = cell_trimmed(cell);
    CellKind kind = cell_absence(cell);
    if (kind == CELL_VALUE) {
        bool is_read = type == PR_REAL   ? read_number(reader, cell, &value->real)
                       : type == PR_BOOL ? read_flag(reader, cell, &value->integer)
                                         : read_mask(cell, &value->integer);
        kind = is_read ? CELL_VALUE : CELL_UNREADABLE;
    }
    if (kind != CELL_VALUE) {
        *value = pr_null(type);
    }
    return kind;
}

static size_t read_usual_numbers(const CellReader *reader, PrText text, PrCells cells,
                                 PrValue *values)
{
    char suffix[LONGEST_SUFFIX + 1] = "";
    PrText ending = cell_suffix(cells.first[0]);
    if (ending.size > 0 && ending.size < cells.first[0].size && ending.size <= LONGEST_SUFFIX &&
        field_unit_size(reader->field, pr_text_trim(ending)) == reader->scale) {
        memcpy(suffix, ending.data, ending.size);
    }
    size_t nulls = pr_parse_numbers_within(text, cells, suffix, values);
    for (size_t i = 0; reader->scale != 1 && i < cells.count; i++) {
        values[i].real = scaled(values[i].real, reader->scale);
    }
    return nulls;
}

static size_t read_usual_flags(PrCells cells, PrValue *values)
{
    size_t nulls = 0;
    for (size_t i = 0; i < cells.count; i++) {
        PrText cell = cells.first[i * cells.stride];
        if (pr_text_is(cell, "Not Active") || pr_text_is(cell, "0")) {
            values[i].integer = 0;
        } else if (pr_text_is(cell, "Active")) {
            values[i].integer = 1;
        } else {
            values[i].integer = PR_NULL_INT;
            nulls++;
        }
    }
    return nulls;
}

size_t cells_read_usual(const CellReader *reader, PrText text, PrCells cells, PrValue *values)
{
    PrType type = SAMPLE_COLUMNS[reader->field].type;
    if (type == PR_REAL && reader->decimal_mark == '.' && !isnan(reader->scale)) {
        return read_usual_numbers(reader, text, cells, values);
    }
    if (type == PR_BOOL) {
        return read_usual_flags(cells, values);
    }
    for (size_t i = 0; i < cells.count; i++) {
        values[i] = pr_null(type);
    }
    return cells.count;
}
