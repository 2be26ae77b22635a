/* Tuples of cells, numbered in order of first sight. */
#ifndef STAGES_KEYSET_H
#define STAGES_KEYSET_H

#include <perfreport/types.h>

#define KEYSET_ABSENT UINT32_MAX

/* Start from {.width = CELLS}. Cells are equal if their bits are: see keyset_cell. */
typedef struct KeySet {
    size_t width;
    size_t count;
    PrValue *cells;  /* tuple after tuple */
    uint32_t *slots; /* a tuple's number plus one, or 0 */
    size_t slot_count;
} KeySet;

/* Gives every NaN the same bits, and both zeros. */
static inline PrValue keyset_cell(PrType type, PrValue value)
{
    if (type != PR_REAL) {
        return value;
    }
    return isnan(value.real) ? pr_null(PR_REAL) : pr_real(value.real + 0.0);
}

static inline const PrValue *keyset_tuple(const KeySet *set, size_t number)
{
    return set->cells + number * set->width;
}

/* The tuple's number. It was new if this equals the count before the call. */
uint32_t keyset_add(KeySet *set, const PrValue *tuple);
/* The tuple's number, or KEYSET_ABSENT. */
uint32_t keyset_find(const KeySet *set, const PrValue *tuple);
void keyset_release(KeySet *set);

#endif
