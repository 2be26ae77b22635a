/* Patterns that repeat, such as slower weekdays. */
#ifndef STATS_SEASON_H
#define STATS_SEASON_H

#include <stddef.h>

/* If the finite `values` go through a pattern at least three times, takes it out of them, leaving
 * each cycle's mean as it is. */
void season_remove(double *values, size_t count);

#endif
