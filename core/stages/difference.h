/* How a value differs from an earlier one, as `compare` and `changepoints` tell it. */
#ifndef STAGES_DIFFERENCE_H
#define STAGES_DIFFERENCE_H

#include <perfreport/types.h>

typedef struct Difference {
    double delta;
    double change;       /* as a ratio of the earlier value's size; NaN if that is 0 */
    const char *verdict; /* interned; NULL without both values */
} Difference;

/* A change of up to `tolerance` is the same. */
Difference difference_between(double before, double after, PrBetter better, double tolerance);

#endif
