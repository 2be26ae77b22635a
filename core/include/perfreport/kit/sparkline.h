/* A series cut down to the few points of a sparkline. Part of <perfreport/kit.h>. */
#ifndef PERFREPORT_KIT_SPARKLINE_H
#define PERFREPORT_KIT_SPARKLINE_H

#include "../plugin.h"

typedef enum PrSparkSummary { PR_SPARK_MEAN, PR_SPARK_MEDIAN } PrSparkSummary;

/* Cuts `values` into at most `most` equal stretches, and stores a point for each in `points`.
 * Returns how many. NaN is passed over, and a stretch of nothing else gives NaN. */
size_t pr_sparkline_points(const double *values, size_t count, PrSparkSummary summary,
                           double *points, size_t most);
/* The cell that a table's `sparklines` option draws. Interned; NULL if there are no points. */
const char *pr_sparkline_cell(const double *points, size_t count);

#endif
