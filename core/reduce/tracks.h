/* Finding, making and releasing the tracks of a collection. */
#ifndef REDUCE_TRACKS_H
#define REDUCE_TRACKS_H

#include "reduce/collect.h"

/* The row's track, which may be new. NULL past a limit. */
Track *tracks_look_up(Collection *collection, const Batch *batch, size_t row, PrError *error);
void split_destroy(Split *split, size_t measure_count);

/* Fails at the chart's line `key`, for having more of `what` than `limit`. */
bool collection_refuse(const Collection *collection, const char *key, const char *what, int limit,
                       PrError *error);

static inline PrText value_bytes(const PrValue *values, size_t count)
{
    return (PrText){(const char *)values, count * sizeof *values};
}

/* So that equal values have equal bytes. */
static inline PrValue as_key(PrType type, PrValue value)
{
    if (type == PR_REAL) {
        return isnan(value.real) ? pr_null(type) : pr_real(value.real + 0.0);
    }
    return value;
}

#endif
