/* Exports of one series that share rows in any order, some of which may have been revised.
 *
 * A file gives way to the later ones of its series if they have most of its rows from the time that
 * they cover. Equal rows prove less where readings stay the same, so there they must have all. */
#ifndef TABLE_REPEATS_EXPORTS_H
#define TABLE_REPEATS_EXPORTS_H

#include "table/analyse/plan.h"

/* The times of a file's rows; `first` is the greater if they have none. */
typedef struct Span {
    PrTime first;
    PrTime last;
} Span;

/* Sets the inputs' `superseded` and `is_settled`, and counts those rows as skipped. */
bool exports_compare(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                     const Span *spans, PrError *error);

#endif
