#include "table/analyse/cell_counts.h"

#include "lib/rows/roles.h"

#include <stdlib.h>

/* After this many cells of nothing but text, the rest of a block is not looked into. */
enum { ENOUGH_TEXT = 32, LONGEST_EXAMPLE = 48, TIMES_AT_ONCE = 256 };

static void sight(Sighting *sighting, int64_t line, PrText cell)
{
    if (sighting->count++ == 0) {
        sighting->line = line;
        sighting->example = cell;
    }
}

static void widen_range(CellCounts *counts, double min, double max)
{
    counts->ever_falls |= counts->has_range && min < counts->max;
    if (!counts->has_range || min < counts->min) {
        counts->min = min;
    }
    if (!counts->has_range || max > counts->max) {
        counts->max = max;
    }
    counts->has_range = true;
}

static void note_quantity(CellCounts *counts, const Quantity *quantity, int64_t line, PrText cell)
{
    double number = isnan(quantity->with_point) ? quantity->with_comma : quantity->with_point;
    widen_range(counts, number, number);
    if (quantity->unit == NULL) {
        if (number != 0 && isfinite(number)) {
            sight(&counts->without_unit, line, cell);
        }
        return;
    }
    sight(&counts->with_unit, line, cell);
    if (counts->unit == NULL) {
        counts->unit = quantity->unit;
    } else if (!pr_units_convert(quantity->unit, counts->unit)) {
        sight(&counts->foreign_unit, line, cell);
    } else if (quantity->unit != counts->unit) {
        counts->has_several_units = true;
    }
}

static bool note_distinct(CellCounts *counts, PrText cell)
{
    if (counts->distinct == NULL) {
        counts->distinct = pr_dict_create();
    }
    return pr_dict_count(counts->distinct) <= MOST_SERIES &&
           pr_dict_add(counts->distinct, cell) < MOST_SERIES;
}

static bool starts_with_year(PrText cell)
{
    enum { YEAR_DIGITS = 4 };
    size_t digits = 0;
    while (digits < cell.size && cell.data[digits] >= '0' && cell.data[digits] <= '9') {
        digits++;
    }
    return digits == YEAR_DIGITS;
}

/* How many cells from `first` on are times that start with the year, and so say nothing about
 * the order of day and month. The host reads a column of these several times faster. */
static size_t count_plain_times(const BlockColumn *column, size_t first)
{
    PrValue times[TIMES_AT_ONCE];
    PrCells cells = {column->cells + first, 1, column->count - first};
    cells.count = cells.count < TIMES_AT_ONCE ? cells.count : TIMES_AT_ONCE;
    pr_parse_times(cells, NULL, NULL, times);
    size_t count = 0;
    while (count < cells.count && times[count].integer != PR_NULL_INT &&
           starts_with_year(cells.first[count])) {
        count++;
    }
    return count;
}

void cell_counts_gather(const Block *block, size_t column, CellCounts *counts)
{
    const Settings *settings = block->settings;
    const BlockColumn *cells = &block->columns[column];
    CellRules rules = cell_rules(settings, block_name(block, column));
    bool is_text = rules.override.kind == KIND_TEXT;
    bool counts_distinct = true;
    bool expects_times = settings->missing_count == 0;
    int64_t others = 0;
    for (size_t i = 0; i < cells->count; i++) {
        PrText cell = cells->cells[i];
        int64_t line = block->lines[cells->rows[i]];
        Quantity quantity;
        Shape shape = !is_text                        ? cell_shape(&rules, cell, &quantity)
                      : cell_is_empty(settings, cell) ? SHAPE_EMPTY
                                                      : SHAPE_TEXT;
        sight(&counts->shapes[shape], line, cell);
        if (shape == SHAPE_EMPTY) {
            continue;
        }
        if (counts_distinct && shape != SHAPE_NO_VALUE) {
            counts_distinct = note_distinct(counts, cell);
        }
        others += shape != SHAPE_TEXT;
        is_text = is_text || (others == 0 && counts->shapes[SHAPE_TEXT].count == ENOUGH_TEXT &&
                              rules.override.kind == KIND_UNKNOWN);
        if (shape_is_number(shape)) {
            note_quantity(counts, &quantity, line, cell);
        } else if (shape_is_time(shape) && memchr(cell.data, ':', cell.size) != NULL) {
            counts->has_time_of_day = true;
            if (counts_distinct || !expects_times) {
                continue;
            }
            size_t plain = count_plain_times(cells, i + 1);
            expects_times = plain == TIMES_AT_ONCE;
            counts->shapes[shape].count += (int64_t)plain;
            i += plain;
        }
    }
}

PrText example_of(PrText cell)
{
    cell.size = cell.size < LONGEST_EXAMPLE ? cell.size : LONGEST_EXAMPLE;
    return pr_text_of(pr_intern(cell));
}

static void settle(const Block *block, Sighting *sighting)
{
    if (sighting->count > 0) {
        sighting->file = block->input->file->name;
        sighting->line = block_line(block, sighting->line);
        sighting->example = example_of(sighting->example);
    }
}

void cell_counts_settle(const Block *block, CellCounts *counts)
{
    for (size_t shape = 0; shape < SHAPE_COUNT; shape++) {
        settle(block, &counts->shapes[shape]);
    }
    settle(block, &counts->with_unit);
    settle(block, &counts->without_unit);
    settle(block, &counts->foreign_unit);
}

void sighting_add(Sighting *sighting, const Sighting *later)
{
    if (sighting->count == 0) {
        *sighting = *later;
    } else {
        sighting->count += later->count;
    }
}

static void absorb_units(CellCounts *counts, const CellCounts *later)
{
    if (counts->unit == NULL) {
        counts->unit = later->unit;
    } else if (later->unit != NULL && !pr_units_convert(later->unit, counts->unit)) {
        sighting_add(&counts->foreign_unit, &later->with_unit);
    } else if (later->unit != NULL && later->unit != counts->unit) {
        counts->has_several_units = true;
    }
    counts->has_several_units |= later->has_several_units;
    sighting_add(&counts->with_unit, &later->with_unit);
    sighting_add(&counts->without_unit, &later->without_unit);
    sighting_add(&counts->foreign_unit, &later->foreign_unit);
}

void cell_counts_absorb(CellCounts *counts, CellCounts *later)
{
    for (size_t shape = 0; shape < SHAPE_COUNT; shape++) {
        sighting_add(&counts->shapes[shape], &later->shapes[shape]);
    }
    absorb_units(counts, later);
    counts->ever_falls |= later->ever_falls;
    counts->has_time_of_day |= later->has_time_of_day;
    if (later->has_range) {
        widen_range(counts, later->min, later->max);
    }
    for (size_t i = 0; later->distinct != NULL && i < pr_dict_count(later->distinct); i++) {
        note_distinct(counts, pr_dict_key(later->distinct, i));
    }
    cell_counts_release(later);
}

void cell_counts_release(CellCounts *counts)
{
    pr_dict_destroy(counts->distinct);
    *counts = (CellCounts){0};
}

Sighting cell_counts_of(const CellCounts *counts, Shape first, Shape last)
{
    Sighting all = {0};
    for (Shape shape = first; shape <= last; shape++) {
        sighting_add(&all, &counts->shapes[shape]);
    }
    return all;
}

const char *sighting_place(const Sighting *sighting)
{
    char *place = sighting->line > 0
                      ? pr_format("%s:%lld", sighting->file, (long long)sighting->line)
                      : pr_copy(pr_text_of(sighting->file));
    const char *kept = pr_intern(pr_text_of(place));
    free(place);
    return kept;
}
