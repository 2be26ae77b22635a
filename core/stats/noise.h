/* Estimates of a standard deviation that outliers do not move. */
#ifndef STATS_NOISE_H
#define STATS_NOISE_H

#include <stddef.h>

enum { NOISE_FEWEST_VALUES = 4 };

/* From the differences between finite values, which steps and slopes hardly touch. */
double noise_between_neighbours(const double *values, size_t count);
/* From second differences, which a changing slope hardly touches either. It may be 0 where the
 * first is not. */
double noise_about_curve(const double *values, size_t count);
/* From errors about zero, which it replaces by their sizes in some order. */
double noise_of_errors(double *errors, size_t count);

#endif
