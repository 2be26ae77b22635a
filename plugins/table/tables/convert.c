#include "table/tables/convert.h"

#include <inttypes.h>
#include <stdio.h>

#define INTEGER_LIMIT 0x1p63

/* Spreadsheets count days from 30 December 1899, so 1970 begins on this one. */
enum { SERIAL_OF_1970 = 25569 };

static bool read_number(Reading *reading, PrText cell, char decimal_mark, PrValue *value)
{
    Quantity quantity;
    if (!shape_is_number(cell_quantity(&reading->rules, cell, &quantity))) {
        return false;
    }
    double number = decimal_mark == ',' ? quantity.with_comma : quantity.with_point;
    if (quantity.unit != NULL && quantity.unit != reading->unit) {
        if (reading->unit == NULL || !pr_units_convert(quantity.unit, reading->unit)) {
            return false;
        }
        number = pr_unit_convert(number, quantity.unit, reading->unit);
        quantity.integer = PR_NULL_INT;
    }
    if (reading->kind != KIND_INTEGER) {
        *value = pr_real(number);
        return !isnan(number);
    }
    if (quantity.integer == PR_NULL_INT && number == floor(number) &&
        fabs(number) < INTEGER_LIMIT) {
        quantity.integer = (int64_t)number;
    }
    *value = pr_int(quantity.integer);
    return quantity.integer != PR_NULL_INT;
}

/* A serial number is a time on the wall clock. It is good to about a millisecond. */
static bool read_date_serial(Reading *reading, PrText cell, char decimal_mark, PrTime *time)
{
    PrValue days;
    if (!read_number(reading, cell, decimal_mark, &days)) {
        return false;
    }
    double milliseconds = (days.real - SERIAL_OF_1970) * ((double)PR_DAY / (double)PR_MILLISECOND);
    PrBuffer wall = {0};
    pr_append_time(&wall, llround(milliseconds) * PR_MILLISECOND, NULL, NULL);
    size_t without_zone = strcspn(wall.data, "Z+");
    bool ok = pr_parse_time((PrText){wall.data, without_zone}, NULL, reading->rules.zone, time);
    free(wall.data);
    return ok;
}

/* Leaves *value null if it fails. */
static bool read_cell(Reading *reading, PrText cell, char decimal_mark, PrValue *value)
{
    bool flag = false;
    switch (reading->kind) {
    case KIND_TIME:
        if (reading->has_date_serials) {
            return read_date_serial(reading, cell, decimal_mark, &value->integer);
        }
        return pr_parse_time(cell, reading->rules.time_format, reading->rules.zone,
                             &value->integer) ||
               pr_parse_time(cell, NULL, reading->rules.zone, &value->integer);
    case KIND_FLAG:
        if (!pr_parse_flag(cell, &flag)) {
            return false;
        }
        *value = pr_int(flag);
        return true;
    default:
        return read_number(reading, cell, decimal_mark, value);
    }
}

/* The host reads the usual cells of a column at once; what it leaves null is looked at singly. */
static void read_plain_cells(const Reading *reading, PrType type, char decimal_mark, PrCells cells,
                             PrValue *values)
{
    if (type == PR_TIME && !reading->has_date_serials) {
        pr_parse_times(cells, reading->rules.time_format, reading->rules.zone, values);
    } else if (type == PR_REAL && decimal_mark == '.') {
        pr_parse_numbers(cells, NULL, values);
    } else {
        for (size_t i = 0; i < cells.count; i++) {
            values[i] = pr_null(type);
            if (type == PR_INT) {
                pr_parse_integer(cells.first[i], &values[i].integer);
            }
        }
    }
}

/* Returns whether any cell is a misfit: it holds something that cannot be read. */
static bool read_cells(const Conversion *conversion, size_t target, PrCells cells, PrValue *values,
                       bool *is_misfit)
{
    Reading reading = conversion->plan->readings[target];
    const Settings *settings = reading.rules.settings;
    PrType type = conversion->plan->columns[target].type;
    bool has_misfits = false;
    read_plain_cells(&reading, type, conversion->decimal_mark, cells, values);
    for (size_t i = 0; i < cells.count; i++) {
        PrText cell = cells.first[i];
        if (type == PR_TEXT) {
            values[i] = pr_text(cell_is_empty(settings, cell) ? NULL : pr_intern(cell));
        } else if (settings->missing_count > 0 || pr_is_null(type, values[i])) {
            cell = pr_text_trim(cell);
            values[i] = pr_null(type);
            is_misfit[i] = !cell_is_empty(settings, cell) &&
                           !read_cell(&reading, cell, conversion->decimal_mark, &values[i]) &&
                           !cell_says_no_value(cell);
            has_misfits |= is_misfit[i];
        }
    }
    return has_misfits;
}

static void count_misfit(const Conversion *conversion, Converted *column, size_t cell, PrText text)
{
    conversion->has_misfit[converted_row(column, conversion->row_count, cell)] = true;
    if (column->misfits.count++ == 0) {
        column->misfits.line = (int64_t)cell;
        column->misfits.example = example_of(pr_text_trim(text));
    }
}

static void convert_words(const Conversion *conversion, Converted *column)
{
    Unpacked *cells = &column->cells;
    PrValue *meanings = pr_allocate(cells->word_count, sizeof *meanings);
    bool *is_misfit = pr_allocate(cells->word_count, sizeof *is_misfit);
    bool has_misfits =
        read_cells(conversion, column->target, (PrCells){cells->words, 1, cells->word_count},
                   meanings, is_misfit);
    PrValue *values = cells->values;
    for (size_t i = 0, count = cells->count; i < count; i++) {
        int64_t word = values[i].integer;
        values[i] = meanings[word];
        if (has_misfits && is_misfit[word]) {
            count_misfit(conversion, column, i, cells->words[word]);
        }
    }
    free(meanings);
    free(is_misfit);
}

static void integers_to_times(const Conversion *conversion, Converted *column)
{
    Reading reading = conversion->plan->readings[column->target];
    PrValue *values = column->cells.values;
    for (size_t i = 0; i < column->cells.count; i++) {
        int64_t integer = values[i].integer;
        if (integer == PR_NULL_INT ||
            (reading.epoch_unit > 0 &&
             !__builtin_mul_overflow(integer, reading.epoch_unit, &values[i].integer))) {
            continue;
        }
        char digits[sizeof "-9223372036854775807"];
        snprintf(digits, sizeof digits, "%" PRId64, integer);
        values[i].integer = PR_NULL_INT;
        if (!read_cell(&reading, pr_text_of(digits), '.', &values[i])) {
            count_misfit(conversion, column, i, pr_text_of(digits));
        }
    }
}

void convert_unpacked(const Conversion *conversion, Converted *column)
{
    Unpacked *cells = &column->cells;
    PrType type = conversion->plan->columns[column->target].type;
    if (cells->form == FORM_WORDS) {
        convert_words(conversion, column);
    } else if (cells->form == FORM_INTEGERS && type == PR_TIME) {
        integers_to_times(conversion, column);
    } else if (cells->form == FORM_INTEGERS && type == PR_REAL) {
        for (PrValue *value = cells->values; value < cells->values + cells->count; value++) {
            value->real = value->integer == PR_NULL_INT ? (double)NAN : (double)value->integer;
        }
    }
}

void convert_cells(const Conversion *conversion, const BlockColumn *text, Converted *column)
{
    Unpacked *cells = &column->cells;
    size_t count = cells->count = text->count;
    cells->values = pr_array_reserve(cells->values, &cells->value_capacity, count, sizeof(PrValue));
    if (count > 0 && count < conversion->row_count) {
        cells->rows = pr_array_reserve(cells->rows, &cells->row_capacity, count, sizeof(PrValue));
        memcpy(cells->rows, text->rows, count * sizeof(PrValue));
    }
    bool *is_misfit = pr_allocate(count, sizeof *is_misfit);
    bool has_misfits = read_cells(conversion, column->target, (PrCells){text->cells, 1, count},
                                  cells->values, is_misfit);
    for (size_t i = 0; has_misfits && i < count; i++) {
        if (is_misfit[i]) {
            count_misfit(conversion, column, i, text->cells[i]);
        }
    }
    free(is_misfit);
}
