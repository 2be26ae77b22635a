/* Statistics of arrays. The contracts of the first four are those of PrStatsApi. */
#ifndef STATS_STATS_H
#define STATS_STATS_H

#include <perfreport/stats.h>

double stats_quantile(const double *values, size_t count, double fraction);
PrChange *stats_changes(const double *values, size_t count, size_t *change_count);
PrShift *stats_shifts(const double *values, size_t count, size_t *shift_count);
double stats_noise(const double *values, size_t count);

/* Like stats_quantile, for values without NaN, which it reorders. */
double stats_quantile_in_place(double *values, size_t count, double fraction);

/* Where a quantile falls among ascending values: `weight` of the way from `below` to the next. */
typedef struct QuantileRank {
    size_t below;
    double weight;
} QuantileRank;

/* `count` is at least 1. */
QuantileRank stats_rank(size_t count, double fraction);
double stats_interpolate(double low, double high, double weight);

extern const PrStatsApi stats_api;

#endif
