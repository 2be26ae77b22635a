/* The mean lengths of a trial's requests. vLLM does not state them, so they are measured, and the
 * same load has slightly other lengths in every run. */
#ifndef LIB_WAREHOUSE_LENGTHS_H
#define LIB_WAREHOUSE_LENGTHS_H

#include "lib/warehouse/context.h"

/* In tokens. NaN if they are unknown. */
typedef struct Lengths {
    double input;
    double output;
} Lengths;

bool lengths_are_apart(Lengths a, Lengths b);

/* A workload point with measured lengths added, or with them taken off. Both are interned. */
const char *point_with_lengths(const char *point, Lengths lengths);
const char *point_without_lengths(const char *point);

/* The one of another run's points, `theirs`, that is the same load as `point`, which is one of
 * `ours`; or NULL. No two of ours get the same one. Points are interned, and none is NULL. */
const char *point_counterpart(const char *point, Names ours, Names theirs);

#endif
