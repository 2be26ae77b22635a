/* Where each row names its own unit, as after `unpivot`, one group must not mix them: 500 ms and
 * 1,024 MiB have no sum. */
#ifndef STAGES_UNIT_GUARD_H
#define STAGES_UNIT_GUARD_H

#include "stages/aggregates/aggregate.h"
#include "stages/groups.h"

/* All zeros guards nothing. */
typedef struct UnitGuard {
    const Aggregate *aggregate;
    size_t value_column;
    size_t unit_column;
    const char **units; /* by group; NULL before its first value */
    size_t capacity;
} UnitGuard;

UnitGuard unit_guard_for(const Aggregate *aggregate);
/* The batch's rows have been assigned to their groups. */
bool unit_guard_check(UnitGuard *guard, const Groups *groups, const Batch *batch, PrError *error);
void unit_guard_release(UnitGuard *guard);

#endif
