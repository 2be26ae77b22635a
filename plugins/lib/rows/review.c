/* Making the summaries anew from a part of the rows, for `filter` and `each`. */
#include "lib/rows/rows.h"

enum { SLICE_ROWS = 2048 };

static bool is_below(PrType type, PrValue a, PrValue b)
{
    return type == PR_REAL ? a.real < b.real : a.integer < b.integer;
}

static Traits find_traits(PrType type, const PrValue *values, size_t count)
{
    PrDict *seen = pr_dict_create();
    bool is_ascending = type != PR_TEXT;
    const PrValue *last = NULL;
    for (const PrValue *value = values; count > 0 && value < values + count; value++) {
        if (pr_is_null(type, *value)) {
            continue;
        }
        if (pr_dict_count(seen) <= MOST_SERIES) {
            pr_dict_add(seen, (PrText){(const char *)value, sizeof *value});
        }
        is_ascending = is_ascending && (last == NULL || !is_below(type, *value, *last));
        last = value;
    }
    Traits traits = {(int64_t)pr_dict_count(seen), is_ascending};
    pr_dict_destroy(seen);
    return traits;
}

bool rows_review(PrSource *source)
{
    const PrReview *review = pr_review(source);
    if (review == NULL) {
        return false;
    }
    const PrRows *own = &review->own;
    Traits *traits = pr_arena_allocate(pr_arena(source), own->column_count, sizeof *traits);
    const PrValue **slice =
        pr_arena_allocate(pr_arena(source), own->column_count, sizeof(PrValue *));
    for (size_t i = 0; i < own->column_count; i++) {
        traits[i] = find_traits(own->columns[i].type, own->values[i], own->row_count);
    }
    Rows *rows = rows_open(source, own->columns, traits, own->column_count);
    for (size_t start = 0; start < own->row_count; start += SLICE_ROWS) {
        for (size_t i = 0; i < own->column_count; i++) {
            slice[i] = own->values[i] + start;
        }
        size_t left = own->row_count - start;
        rows_add(rows, slice, left < SLICE_ROWS ? left : SLICE_ROWS);
    }
    rows_close(rows);
    return true;
}
