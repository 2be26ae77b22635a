#include "table/analyse/versions.h"

#include "lib/rows/roles.h"

/* A measurement may well end in .50, but few programs have had a thirtieth minor release. */
enum { MOST_MAJOR = 100, MOST_ROUND_MINOR = 20, FIRST_LONG_MINOR = 10 };

static bool split_version(PrText cell, int64_t *major, int64_t *minor)
{
    PrText head = pr_text_cut(&cell, '.');
    return cell.size > 0 && cell.size <= 2 && (cell.size == 1 || cell.data[0] != '0') &&
           pr_parse_integer(head, major) && *major >= 0 && *major < MOST_MAJOR &&
           pr_parse_integer(cell, minor);
}

/* Programs print numbers with fixed decimals, or without zeros at the end. So 3.9 beside 3.10 was
 * never a number. */
static bool mixes_short_and_round(const PrDict *cells)
{
    bool has_short[MOST_MAJOR] = {false};
    bool has_round[MOST_MAJOR] = {false};
    bool mixes = false;
    for (size_t i = 0; i < pr_dict_count(cells); i++) {
        int64_t major = 0;
        int64_t minor = 0;
        if (!split_version(pr_dict_key(cells, i), &major, &minor)) {
            return false;
        }
        has_short[major] |= minor < FIRST_LONG_MINOR;
        has_round[major] |= minor == FIRST_LONG_MINOR || minor == MOST_ROUND_MINOR;
        mixes |= has_short[major] && has_round[major];
    }
    return mixes;
}

bool holds_versions(const Heading *heading, const CellCounts *counts)
{
    if (counts->shapes[SHAPE_NUMBER].count == 0 || counts->unit != NULL || heading->is_measure ||
        counts->distinct == NULL || pr_dict_count(counts->distinct) > MOST_SERIES) {
        return false;
    }
    bool is_short = true;
    for (size_t i = 0; heading->is_software && i < pr_dict_count(counts->distinct); i++) {
        PrText cell = pr_dict_key(counts->distinct, i);
        pr_text_cut(&cell, '.');
        is_short &= cell.size <= 2;
    }
    return (heading->is_software && is_short) || mixes_short_and_round(counts->distinct);
}
