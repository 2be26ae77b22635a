/* The density of a sample, as a violin shows it. */
#ifndef STATS_DENSITY_H
#define STATS_DENSITY_H

#include <stddef.h>

/* The Gaussian kernel estimate at `at`. There is at least one value, and `bandwidth` is positive.
 */
double stats_density(const double *values, size_t count, double bandwidth, double at);
/* Silverman's rule of thumb, for at least one value. 0 if they are all equal. */
double stats_bandwidth(const double *values, size_t count);

#endif
