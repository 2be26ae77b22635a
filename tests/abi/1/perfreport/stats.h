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

typedef struct PrStatsApi {
    /* The exact quantile for a `fraction` from 0 to 1, interpolated as numpy does by default.
     * NaN if there are no values. Takes linear time. */
    double (*quantile)(const double *values, size_t count, double fraction);
    /* The steps that stand out from the series' own noise and drift, in order. Outliers and
     * infinities make none. Release the result, which may be NULL, with free(). */
    PrChange *(*changes)(const double *values, size_t count, size_t *change_count);
} PrStatsApi;

#endif
