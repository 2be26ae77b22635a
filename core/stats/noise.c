/* How much a series scatters. */
#include "stats/noise.h"

#include "base/memory.h"
#include "stats/stats.h"

/* Quantiles of the size of standard normal noise. The upper one sees a second hump of values,
 * which the median takes for outliers. */
static const double MEDIAN_SIZE = 0.6745;
static const double UPPER_FRACTION = 0.8;
static const double UPPER_SIZE = 1.2816;

/* Differences smaller than this share of the values are the rounding of doubles. */
static const double ROUNDING = 1e-13;

double noise_of_errors(double *errors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        errors[i] = fabs(errors[i]);
    }
    double median = stats_quantile_in_place(errors, count, 0.5) / MEDIAN_SIZE;
    /* Interpolating towards a step would make a short series look noisy. */
    double rank = floor(UPPER_FRACTION * (double)(count - 1)) / fmax((double)(count - 1), 1);
    return fmax(median, stats_quantile_in_place(errors, count, rank) / UPPER_SIZE);
}

/* Coarsely rounded values mostly repeat; their noise shows in how often they do not. */
static double noise_of_rare_moves(const double *sizes, size_t count, double rounding)
{
    size_t moves = 0;
    double smallest = (double)INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] > rounding) {
            moves++;
            smallest = fmin(smallest, sizes[i]);
        }
    }
    return moves > 0 ? smallest * sqrt((double)moves / (double)count) : rounding;
}

double noise_between_neighbours(const double *values, size_t count)
{
    size_t moves = count - 1;
    double *errors = mem_allocate(count, sizeof *errors);
    for (size_t i = 0; i < count; i++) {
        errors[i] = fabs(values[i]);
    }
    double rounding = ROUNDING * stats_quantile_in_place(errors, count, 0.5);
    for (size_t i = 0; i < moves; i++) {
        errors[i] = values[i + 1] - values[i];
    }
    double drift = stats_quantile_in_place(errors, moves, 0.5);
    for (size_t i = 0; i < moves; i++) {
        errors[i] -= isfinite(drift) ? drift : 0;
    }
    double noise = noise_of_errors(errors, moves);
    noise = noise > rounding ? noise : noise_of_rare_moves(errors, moves, rounding);
    free(errors);
    return noise / M_SQRT2;
}

double noise_about_curve(const double *values, size_t count)
{
    double *errors = mem_allocate(count, sizeof *errors);
    for (size_t i = 2; i < count; i++) {
        errors[i - 2] = (values[i] - values[i - 1]) - (values[i - 1] - values[i - 2]);
    }
    double noise = noise_of_errors(errors, count - 2) / sqrt(1 + 4 + 1);
    free(errors);
    return noise;
}

double stats_noise(const double *values, size_t count)
{
    double *finite = mem_allocate(count, sizeof *finite);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            finite[kept++] = values[i];
        }
    }
    double noise = kept >= NOISE_FEWEST_VALUES ? noise_between_neighbours(finite, kept) : NAN;
    free(finite);
    return noise;
}
