/* A sum that keeps what rounding loses (Knuth's two-sum). Start from zeros. */
#ifndef STAGES_AGGREGATES_COMPENSATED_H
#define STAGES_AGGREGATES_COMPENSATED_H

#include <math.h>

typedef struct Compensated {
    double sum;
    double lost;
} Compensated;

static inline void compensated_add(Compensated *total, double value)
{
    double sum = total->sum + value;
    double taken = sum - total->sum;
    total->lost += (total->sum - (sum - taken)) + (value - taken);
    total->sum = sum;
}

static inline void compensated_merge(Compensated *total, Compensated other)
{
    compensated_add(total, other.sum);
    total->lost += other.lost;
}

static inline double compensated_value(Compensated total)
{
    return isfinite(total.sum) ? total.sum + total.lost : total.sum;
}

#endif
