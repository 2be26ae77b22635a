/* A host's run is set against the runs that other hosts made just before and after it, so that a
 * change of the code, which all hosts share, does not count. */
#include "hfbench/slow_hosts.h"

#include <stdlib.h>

enum {
    RECENT_RUNS = 64, /* a host that has none of these is no longer judged */
    FEWEST_SLOW_RUNS = 2,
    NOISES_FOR_A_RUN = 2,
    NOISES_FOR_A_HOST = 6 /* over the root of the number of slow runs */
};

/* A host's newest runs, as far back as they were all slow. */
typedef struct Streak {
    double *values;
    size_t count;
    size_t first; /* on the series' line */
    size_t last;
} Streak;

static const char *host_at(const Series *series, size_t index)
{
    return series->line[index]->run->host;
}

static bool is_elsewhere(const Series *series, size_t index, const char *host)
{
    return host_at(series, index) != host && !series->line[index]->is_on_slow_host;
}

static double noise_elsewhere(const Series *series, const char *host)
{
    double *values = pr_allocate(series->length, sizeof *values);
    for (size_t i = 0; i < series->length; i++) {
        values[i] = is_elsewhere(series, i, host) ? series->line[i]->measure->value : NAN;
    }
    double noise = pr_noise(values, series->length);
    free(values);
    return noise;
}

/* The worse of the nearest values from elsewhere on either side; NaN if there are none. */
static double worse_neighbour(const Series *series, size_t index, const char *host)
{
    double earlier = NAN;
    double later = NAN;
    for (size_t away = 1; away <= RECENT_RUNS; away++) {
        if (isnan(earlier) && away <= index && is_elsewhere(series, index - away, host)) {
            earlier = series->line[index - away]->measure->value;
        }
        if (isnan(later) && index + away < series->length &&
            is_elsewhere(series, index + away, host)) {
            later = series->line[index + away]->measure->value;
        }
    }
    return series->better == PR_BETTER_LOWER ? fmax(earlier, later) : fmin(earlier, later);
}

static bool is_worse(const Options *options, const Series *series, double value, double usual,
                     double margin)
{
    return worse_by(series->better, usual, value) > fmax(margin, options->min_change * fabs(usual));
}

static void follow_streak(const Options *options, const Series *series, double noise,
                          Streak *streak)
{
    const char *host = host_at(series, streak->last);
    for (size_t i = streak->last + 1; i-- > 0;) {
        if (host_at(series, i) != host) {
            continue;
        }
        double value = series->line[i]->measure->value;
        double other = worse_neighbour(series, i, host);
        if (!is_worse(options, series, value, other, NOISES_FOR_A_RUN * noise)) {
            return;
        }
        streak->values[streak->count++] = value;
        streak->first = i;
    }
}

/* The median of what other hosts measured during the streak. It is NaN if none ran then, when
 * nothing tells the host from the code. */
static double level_elsewhere(const Series *series, const Streak *streak, const char *host)
{
    double *values = pr_allocate(streak->last - streak->first, sizeof *values);
    size_t count = 0;
    for (size_t i = streak->first; i < streak->last; i++) {
        if (is_elsewhere(series, i, host)) {
            values[count++] = series->line[i]->measure->value;
        }
    }
    double level = pr_quantile(values, count, 0.5);
    free(values);
    return level;
}

static void add_slow_host(Series *series, SlowHost slow)
{
    series->slow_hosts = pr_array_append(series->slow_hosts, series->slow_host_count, sizeof slow);
    series->slow_hosts[series->slow_host_count++] = slow;
    for (size_t i = slow.index; i < series->length; i++) {
        series->line[i]->is_on_slow_host |= host_at(series, i) == slow.host;
    }
}

/* `last` is the host's newest run. */
static void judge_host(const Options *options, Series *series, size_t last)
{
    const char *host = host_at(series, last);
    if (!is_worse(options, series, series->line[last]->measure->value,
                  worse_neighbour(series, last, host), 0)) {
        return;
    }
    double noise = noise_elsewhere(series, host);
    Streak streak = {.values = pr_allocate(series->length, sizeof(double)), .last = last};
    follow_streak(options, series, noise, &streak);
    if (streak.count >= FEWEST_SLOW_RUNS && !isnan(noise)) {
        SlowHost slow = {host, streak.first, streak.count,
                         .value = pr_quantile(streak.values, streak.count, 0.5),
                         .elsewhere = level_elsewhere(series, &streak, host)};
        if (is_worse(options, series, slow.value, slow.elsewhere,
                     NOISES_FOR_A_HOST * noise / sqrt((double)streak.count))) {
            add_slow_host(series, slow);
        }
    }
    free(streak.values);
}

void slow_hosts_find(const Options *options, Series *series)
{
    size_t oldest = series->length > RECENT_RUNS ? series->length - RECENT_RUNS : 0;
    for (size_t i = oldest; series->better != PR_BETTER_NEITHER && i < series->length; i++) {
        bool is_newest = host_at(series, i) != NULL;
        for (size_t later = i + 1; is_newest && later < series->length; later++) {
            is_newest = host_at(series, later) != host_at(series, i);
        }
        if (is_newest) {
            judge_host(options, series, i);
        }
    }
}
