/* Single cells: as numbers, in order, and as text. */
#ifndef TABLE_VALUE_H
#define TABLE_VALUE_H

#include <perfreport/types.h>

static inline bool type_is_number(PrType type)
{
    return type == PR_REAL || type == PR_INT || type == PR_BOOL;
}

/* NaN for null and for text; seconds since 1970 for a time. */
static inline double value_number(PrType type, PrValue value)
{
    if (type == PR_REAL) {
        return value.real;
    }
    if (type == PR_TEXT || value.integer == PR_NULL_INT) {
        return (double)NAN;
    }
    return type == PR_TIME ? (double)value.integer / (double)PR_SECOND : (double)value.integer;
}

/* Ascending, with text in natural order and nulls last. */
int value_compare(PrType type, PrValue a, PrValue b);

/* For machines: full precision, ISO 8601 times, 0 and 1. Null appends nothing. */
void value_append_exact(PrBuffer *buffer, PrType type, PrValue value, const PrZone *zone);
/* For people: rounded, with its unit; "yes" and "no"; a dash for null. */
void value_append_figure(PrBuffer *buffer, const PrColumn *column, PrValue value,
                         const PrZone *zone);

#endif
