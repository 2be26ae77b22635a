#include "ghbalance/analyse/samples.h"

enum { FEWEST_FOR_SPREAD = 2, FEWEST_FOR_TREND = 4 };

void samples_add(Samples *samples, double value)
{
    if (!isnan(value)) {
        samples->values =
            pr_array_reserve(samples->values, &samples->capacity, samples->count + 1, sizeof value);
        samples->values[samples->count++] = value;
    }
}

double samples_quantile(Samples samples, double fraction)
{
    return tidy_seconds(pr_quantile(samples.values, samples.count, fraction));
}

double samples_median(Samples samples)
{
    return samples_quantile(samples, 0.5);
}

Samples samples_newest(Samples samples, size_t count)
{
    if (count >= samples.count) {
        return samples;
    }
    return (Samples){.values = samples.values + samples.count - count, .count = count};
}

double ratio_of(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

Figures samples_figures(Samples samples)
{
    Figures figures = {
        .count = samples.count,
        .median = samples_median(samples),
        .p90 = samples_quantile(samples, 0.9),
        .max = samples_quantile(samples, 1),
        .spread = NAN,
        .trend = NAN,
    };
    if (samples.count >= FEWEST_FOR_SPREAD) {
        double p10 = samples_quantile(samples, 0.1);
        figures.spread = ratio_of(figures.p90 - p10, figures.median);
    }
    if (samples.count >= FEWEST_FOR_TREND) {
        Samples older = {.values = samples.values, .count = samples.count / 2};
        double before = samples_median(older);
        double after = samples_median(samples_newest(samples, older.count));
        figures.trend = ratio_of(after - before, before);
    }
    return figures;
}
