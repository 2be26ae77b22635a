/* The period is a dip in the average magnitude difference function. The pattern is that of a
 * classical decomposition, with medians. */
#include "stats/season.h"

#include "base/memory.h"
#include "stats/stats.h"

enum {
    MONTHS = 12,
    DAYS = 7,
    HOURS = 24,
    LONGEST_PERIOD = DAYS * HOURS,
    FEWEST_CYCLES = 3,
    MOST_SEARCHED = 8 * LONGEST_PERIOD
};

/* At a period, values differ at most this much as they do at some shorter lag. */
static const double DIP = 0.55;
/* Multiples of a period dip as deep as it does, so a longer one must do clearly better. */
static const double CLEARLY_BETTER = 0.8;

static double difference_at(const double *values, size_t count, size_t lag)
{
    double sum = 0;
    for (size_t i = lag; i < count; i++) {
        sum += fabs(values[i] - values[i - lag]);
    }
    return sum / (double)(count - lag);
}

/* Only the calendar makes long patterns. A regression that keeps coming back is not one. */
static bool is_natural(size_t period)
{
    return period <= MONTHS || period % DAYS == 0 || period % HOURS == 0;
}

/* 0 if there is none. */
static size_t find_period(const double *values, size_t count)
{
    size_t period = 0;
    double at_period = (double)INFINITY;
    double peak = 0;
    for (size_t lag = 1; lag <= LONGEST_PERIOD && lag * FEWEST_CYCLES <= count; lag++) {
        double difference = difference_at(values, count, lag);
        double to_beat = lag == period + 1 ? at_period : CLEARLY_BETTER * at_period;
        if (difference < DIP * peak && difference < to_beat) {
            period = lag;
            at_period = difference;
        }
        peak = fmax(peak, difference);
    }
    return isfinite(peak) && is_natural(period) ? period : 0;
}

/* How far each value that has a whole cycle about it lies from that cycle's mean. The result's
 * first item is for the value at period / 2. */
static double *deviations_from_cycle(const double *values, size_t count, size_t period)
{
    double *deviations = mem_allocate(count, sizeof *deviations);
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        mean += (values[i] - (i >= period ? values[i - period] : 0)) / (double)period;
        if (i + 1 >= period) {
            size_t first = i + 1 - period;
            deviations[first] = values[first + period / 2] - mean;
        }
    }
    return deviations;
}

void season_remove(double *values, size_t count)
{
    size_t searched = count < MOST_SEARCHED ? count : MOST_SEARCHED;
    size_t period = find_period(values + count - searched, searched);
    if (period == 0) {
        return;
    }
    double *deviations = deviations_from_cycle(values, count, period);
    double *same_phase = mem_allocate(count / period + 1, sizeof *same_phase);
    double pattern[LONGEST_PERIOD];
    double mean = 0;
    for (size_t first = 0; first < period; first++) {
        size_t cycles = 0;
        for (size_t i = first; i + period <= count; i += period) {
            same_phase[cycles++] = deviations[i];
        }
        double usual = stats_quantile_in_place(same_phase, cycles, 0.5);
        pattern[(first + period / 2) % period] = usual;
        mean += usual / (double)period;
    }
    for (size_t i = 0; isfinite(mean) && i < count; i++) {
        values[i] -= pattern[i % period] - mean;
    }
    free(same_phase);
    free(deviations);
}
