/* The entities of a [check] that lack numbers which it tests. An aggregate or a filter drops nulls,
 * so they are counted in the rows that go into those lines. */
#ifndef REPORT_BLOCKS_CHECK_GAPS_H
#define REPORT_BLOCKS_CHECK_GAPS_H

#include "plan/wiring.h"
#include "report/blocks/check_keys.h"

typedef struct GapCounter GapCounter;

/* Start from all zeros. */
typedef struct Gaps {
    GapCounter **counters;
    size_t count;
} Gaps;

/* What one entity lacks. */
typedef struct Gap {
    const PrEntity *about; /* the check's keys, without any time */
    const char *column;
    bool is_total; /* no row has all the numbers */
} Gap;

/* `rows` is what the check's stage lines give. `keys` is filled in before any row flows to it. */
void gaps_wire(Gaps *gaps, Wiring *wiring, const Definition *check, Node *rows,
               const CheckKeys *keys);
void gaps_release(Gaps *gaps);

/* Those too large to overlook, in `arena`. An entity may be listed more than once. */
Gap *gaps_list(const Gaps *gaps, PrArena *arena, size_t *count);

#endif
