#include "ghbalance/analyse/samples.h"

enum { FEWEST_FOR_SPREAD = 2, FEWEST_FOR_TREND = 4 };

void samples_add(const PrHost *host, Samples *samples, double value)
{
    if (!isnan(value)) {
        samples->values = host->memory->reserve(samples->values, &samples->capacity,
                                                samples->count + 1, sizeof value);
        samples->values[samples->count++] = value;
    }
}

double samples_quantile(const PrHost *host, Samples samples, double fraction)
{
    return tidy_seconds(host->stats->quantile(samples.values, samples.count, fraction));
}

double samples_median(const PrHost *host, Samples samples)
{
    return samples_quantile(host, samples, 0.5);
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

Figures samples_figures(const PrHost *host, Samples samples)
{
    Figures figures = {
        .count = samples.count,
        .median = samples_median(host, samples),
        .p90 = samples_quantile(host, samples, 0.9),
        .max = samples_quantile(host, samples, 1),
        .spread = NAN,
        .trend = NAN,
    };
    if (samples.count >= FEWEST_FOR_SPREAD) {
        double p10 = samples_quantile(host, samples, 0.1);
        figures.spread = ratio_of(figures.p90 - p10, figures.median);
    }
    if (samples.count >= FEWEST_FOR_TREND) {
        Samples older = {.values = samples.values, .count = samples.count / 2};
        double before = samples_median(host, older);
        double after = samples_median(host, samples_newest(samples, older.count));
        figures.trend = ratio_of(after - before, before);
    }
    return figures;
}
