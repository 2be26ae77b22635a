#include "table/analyse/cell_counts.h"

#include "lib/rows/roles.h"

#include <stdlib.h>

enum { LONGEST_EXAMPLE = 48 };

void cell_counts_widen(CellCounts *counts, double min, double max)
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

void cell_counts_add_unit(CellCounts *counts, const PrUnit *unit, double number, int64_t line,
                          PrText cell)
{
    if (unit == NULL) {
        sighting_see(&counts->without_unit, line, cell, number != 0 && isfinite(number));
        return;
    }
    sighting_see(&counts->with_unit, line, cell, 1);
    if (counts->unit == NULL) {
        counts->unit = unit;
    } else if (!pr_units_convert(unit, counts->unit)) {
        sighting_see(&counts->foreign_unit, line, cell, 1);
    } else if (unit != counts->unit) {
        counts->has_several_units = true;
    }
}

bool cell_counts_add_distinct(CellCounts *counts, PrText cell)
{
    if (counts->distinct == NULL) {
        counts->distinct = pr_dict_create();
    }
    return pr_dict_count(counts->distinct) <= MOST_SERIES &&
           pr_dict_add(counts->distinct, cell) < MOST_SERIES;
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
        cell_counts_widen(counts, later->min, later->max);
    }
    for (size_t i = 0; later->distinct != NULL && i < pr_dict_count(later->distinct); i++) {
        cell_counts_add_distinct(counts, pr_dict_key(later->distinct, i));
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
