/* How much of the report's period, and of the one before, a table's rows cover. */
#ifndef GRAPH_COVERAGE_H
#define GRAPH_COVERAGE_H

#include <perfreport/source.h>

typedef struct Coverage {
    PrTime edges[3]; /* the period before is from 0 to 1, and the report's from 1 to 2 */
    PrTime first;    /* of all rows; after `last` while there are none */
    PrTime last;
    uint64_t occupied[2]; /* a bit for each 64th of the two periods */
} Coverage;

Coverage coverage_start(const PrPeriod *period);
/* Nulls are passed over. */
void coverage_add(Coverage *coverage, const PrValue *times, size_t count);

/* From 0 to 1. Rows that come once a night cover the whole night. */
double coverage_of_period(const Coverage *coverage);
double coverage_of_period_before(const Coverage *coverage);
bool coverage_is_whole(double share);

/* NULL if totals of the two periods can be compared. Otherwise why not, interned: "the data covers
 * only 14% of the period before". */
const char *coverage_shortfall(const Coverage *coverage);

#endif
