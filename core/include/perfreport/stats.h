/* Statistics of an array. Part of <perfreport/plugin.h>.
 *
 * These calls may be made from any thread and never fail. They leave `values` as it is, and pass
 * over NaN. They give what the `aggregate` and `changepoints` stages give. */
#ifndef PERFREPORT_STATS_H
#define PERFREPORT_STATS_H

#include "types.h"

/* A lasting step in a series' level. */
typedef struct PrChange {
    size_t index;  /* of the first value at the new level */
    double before; /* the median of the level that ends here */
    double after;  /* the median of the level that starts here */
    double noise;  /* the series' standard deviation about its levels, outliers aside; may be 0 */
} PrChange;

typedef enum PrShiftKind {
    PR_SHIFT_STEP, /* from one value to the next */
    PR_SHIFT_CREEP /* little by little, from `index` to `last` */
} PrShiftKind;

/* A lasting move of a series' level. Since revision 2. */
typedef struct PrShift {
    PrShiftKind kind;
    size_t index;  /* of the first value after a step, or the first of a creep */
    size_t last;   /* of the last value before the series next changes its course, or ends */
    double before; /* the level that it left */
    double after;  /* the level that it reached */
    /* The furthest that the level has gone back since; `after` if it has not. The shift is undone
     * if this is near `before` or beyond it. */
    double returned_to;
    double noise; /* as in PrChange */
} PrShift;

typedef struct PrStatsApi {
    /* The exact quantile for a `fraction` from 0 to 1, interpolated as numpy does by default.
     * NaN if there are no values. Takes linear time. */
    double (*quantile)(const double *values, size_t count, double fraction);
    /* The steps that stand out from the series' own noise and drift, in order. Outliers and
     * infinities make none. Release the result, which may be NULL, with free(). */
    PrChange *(*changes)(const double *values, size_t count, size_t *change_count);

    /* Since revision 2. */

    /* Those steps and also creep, in order; the last one's `after` is the level now. Release the
     * result, which may be NULL, with free(). */
    PrShift *(*shifts)(const double *values, size_t count, size_t *shift_count);
    /* The standard deviation from one value to the next, with steps, slopes and outliers set
     * aside. NaN for fewer than four values. */
    double (*noise)(const double *values, size_t count);
} PrStatsApi;

#endif
