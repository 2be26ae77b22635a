/* Exports of one series that share rows in any order, some of which may have been revised.
 *
 * A file gives way to the later ones of its series if they have all of its rows from the time that
 * they cover, or most of its telling ones. Rows without times never do: a list of all jobs so far
 * cannot be told from one day's use by jobs that run on. */
#ifndef TABLE_REPEATS_EXPORTS_H
#define TABLE_REPEATS_EXPORTS_H

#include "table/analyse/plan.h"

/* The times of a file's rows; `first` is the greater if they have none. */
typedef struct Span {
    PrTime first;
    PrTime last;
} Span;

/* Sets the inputs' `is_settled`, and `superseded`, whose rows it counts as skipped, or `lookalike`.
 */
bool exports_compare(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                     const Span *spans, PrError *error);

#endif
