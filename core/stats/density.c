#include "stats/density.h"

#include "stats/stats.h"

#include <math.h>

double stats_density(const double *values, size_t count, double bandwidth, double at)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double distance = (values[i] - at) / bandwidth;
        sum += exp(-distance * distance / 2);
    }
    return sum / ((double)count * bandwidth * sqrt(2 * M_PI));
}

static double standard_deviation(const double *values, size_t count)
{
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double step = values[i] - mean;
        mean += step / (double)(i + 1);
        squares += step * (values[i] - mean);
    }
    return count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
}

double stats_bandwidth(const double *values, size_t count)
{
    const double normal_quartiles_apart = 1.34;
    double deviation = standard_deviation(values, count);
    double quartiles = stats_quantile(values, count, 0.75) - stats_quantile(values, count, 0.25);
    double spread = quartiles > 0 ? fmin(deviation, quartiles / normal_quartiles_apart) : deviation;
    return 0.9 * spread * pow((double)count, -0.2);
}
