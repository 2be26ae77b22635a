#include "tally.h"

enum { COUNTERS_PER_CAUSE = 2 };

static const double MICROSECOND = 1e-6;

/* What stands in for a cause whose flags were not logged. */
static const Counter CAUSE_COUNTERS[CAUSES][COUNTERS_PER_CAUSE] = {
    [CAUSE_POWER] = {COUNTER_POWER_CAP, COUNTERS},
    [CAUSE_THERMAL] = {COUNTER_THERMAL, COUNTER_HW_THERMAL},
    [CAUSE_HARDWARE] = {COUNTER_HW_THERMAL, COUNTER_POWER_BRAKE},
    [CAUSE_UNSTATED] = {COUNTERS, COUNTERS},
};

Tally tally_empty(void)
{
    Tally tally = {.span = EMPTY_SPAN,
                   .idle = NAN,
                   .energy = NAN,
                   .utilization_peak = NAN,
                   .memory_peak = NAN,
                   .memory_size = NAN,
                   .temperature_peak = NAN};
    for (Cause cause = 0; cause < CAUSES; cause++) {
        tally.slowed_span[cause] = EMPTY_SPAN;
    }
    for (Counter counter = 0; counter < COUNTERS; counter++) {
        tally.counter_growth[counter] = NAN;
    }
    return tally;
}

static void merge_means(Mean *sum, Mean mean)
{
    sum->weight += mean.weight;
    sum->sum += mean.sum;
}

void tally_add_bin(Tally *tally, const Bin *bin)
{
    tally->held += bin->held;
    tally->idle = sum_of_known(tally->idle, bin_idle_seconds(bin));
    tally->energy = sum_of_known(tally->energy, bin->energy);
    merge_means(&tally->utilization, (Mean){bin->rated, bin->busy});
    tally->idle_weight += bin->idle;
    tally->temperature_peak = larger(tally->temperature_peak, bin->heat);
}

static void merge_sightings(Sighting *sum, const Sighting *sighting, bool takes_place)
{
    int64_t count = sum->count + sighting->count;
    if (sum->count == 0 || takes_place) {
        *sum = *sighting;
    }
    sum->count = count;
}

void tally_merge(Tally *sum, const Tally *tally)
{
    sum->samples += tally->samples;
    span_merge(&sum->span, tally->span);
    sum->seconds += tally->seconds;
    sum->held += tally->held;
    sum->shared += tally->shared;
    sum->idle = sum_of_known(sum->idle, tally->idle);
    sum->energy = sum_of_known(sum->energy, tally->energy);
    merge_means(&sum->utilization, tally->utilization);
    merge_means(&sum->power, tally->power);
    sum->idle_weight += tally->idle_weight;
    sum->utilization_peak = larger(sum->utilization_peak, tally->utilization_peak);
    sum->memory_peak = larger(sum->memory_peak, tally->memory_peak);
    sum->memory_size = larger(sum->memory_size, tally->memory_size);
    sum->temperature_peak = larger(sum->temperature_peak, tally->temperature_peak);
    for (Cause cause = 0; cause < CAUSES; cause++) {
        merge_means(&sum->slowed[cause], tally->slowed[cause]);
        span_merge(&sum->slowed_span[cause], tally->slowed_span[cause]);
    }
    for (Counter i = 0; i < COUNTERS; i++) {
        sum->counter_growth[i] = sum_of_known(sum->counter_growth[i], tally->counter_growth[i]);
    }
    merge_sightings(&sum->lost, &tally->lost, false);
    merge_sightings(&sum->errors, &tally->errors, false);
    merge_sightings(&sum->gaps, &tally->gaps, tally->longest_gap > sum->longest_gap);
    sum->gap_seconds += tally->gap_seconds;
    sum->longest_gap = fmax(sum->longest_gap, tally->longest_gap);
}

double mean_of(Mean mean)
{
    return weighted_mean(mean.sum, mean.weight);
}

double tally_seconds(const Tally *tally)
{
    return tally->seconds > 0 ? tally->seconds : NAN;
}

double tally_hours(const Tally *tally)
{
    return tally->held > 0 ? tally->held / SECONDS_PER_HOUR : NAN;
}

double tally_idle_share(const Tally *tally)
{
    return mean_of((Mean){tally->utilization.weight, tally->idle_weight});
}

double tally_memory_share(const Tally *tally)
{
    return tally->memory_size > 0 ? tally->memory_peak / tally->memory_size : NAN;
}

double tally_slowed_share(const Tally *tally, Cause cause)
{
    if (tally->slowed[cause].weight > 0) {
        return mean_of(tally->slowed[cause]);
    }
    double seconds = NAN;
    for (size_t i = 0; i < COUNTERS_PER_CAUSE && CAUSE_COUNTERS[cause][i] != COUNTERS; i++) {
        seconds = fmax(seconds, tally->counter_growth[CAUSE_COUNTERS[cause][i]] * MICROSECOND);
    }
    /* A counter also runs through the gaps. */
    double ratio = seconds / (tally_seconds(tally) + tally->gap_seconds);
    return ratio > 1 ? 1 : ratio;
}

static int percent_at_weight(const Histogram *histogram, double weight)
{
    int percent = 0;
    for (; percent < PERCENT_STEPS - 1 && weight >= histogram->steps[percent].weight; percent++) {
        weight -= histogram->steps[percent].weight;
    }
    return percent;
}

double histogram_percentile(const Histogram *histogram, double fraction)
{
    PercentStep all = {0};
    for (size_t i = 0; i < PERCENT_STEPS; i++) {
        all.count += histogram->steps[i].count;
        all.weight += histogram->steps[i].weight;
    }
    if (all.count == 0) {
        return NAN;
    }
    double mean_weight = all.weight / (double)all.count;
    double rank = fraction * (double)(all.count - 1);
    int below = percent_at_weight(histogram, (floor(rank) + 0.5) * mean_weight);
    int above = percent_at_weight(histogram, (ceil(rank) + 0.5) * mean_weight);
    return below + (above - below) * (rank - floor(rank));
}
