#include "graph/coverage.h"

#include "base/intern.h"

enum { BINS = 64, BINS_OF_STEADY_LOG = 62 };

/* A period may lack this share of its data, and two may differ by half of it. */
static const double LEEWAY = 0.1;

Coverage coverage_start(const PrPeriod *period)
{
    return (Coverage){{period->previous_start, period->start, period->end},
                      .first = INT64_MAX,
                      .last = PR_NULL_INT};
}

static double length_of(const Coverage *coverage, size_t which)
{
    return (double)coverage->edges[which + 1] - (double)coverage->edges[which];
}

void coverage_add(Coverage *coverage, const PrValue *times, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        PrTime time = times[i].integer;
        if (time == PR_NULL_INT || (i > 0 && time == times[i - 1].integer)) {
            continue;
        }
        coverage->first = time < coverage->first ? time : coverage->first;
        coverage->last = time > coverage->last ? time : coverage->last;
        if (time >= coverage->edges[0] && time < coverage->edges[2]) {
            size_t which = time >= coverage->edges[1];
            double place =
                ((double)time - (double)coverage->edges[which]) / length_of(coverage, which);
            coverage->occupied[which] |= UINT64_C(1) << (int)fmin(place * BINS, BINS - 1);
        }
    }
}

static int count_bins(const Coverage *coverage, size_t which)
{
    return __builtin_popcountll(coverage->occupied[which]);
}

/* Frequent events miss a bin or two by chance, but seldom three in a row. */
static int count_bins_in_holes(const Coverage *coverage, size_t which)
{
    uint64_t empty = ~coverage->occupied[which];
    uint64_t starts = empty & (empty >> 1) & (empty >> 2);
    return __builtin_popcountll(starts | (starts << 1) | (starts << 2));
}

static double overlap(const Coverage *coverage, double margin, size_t from, size_t to)
{
    return fmax(fmin((double)coverage->last + margin, (double)coverage->edges[to]) -
                    fmax((double)coverage->first - margin, (double)coverage->edges[from]),
                0);
}

/* Sparse rows reach as far as their usual spacing. Holes count only in a log that is steady
 * throughout the other period, since those of jobs and other events are no gaps in the data. */
static double share_of(const Coverage *coverage, size_t which)
{
    if (count_bins(coverage, 1 - which) >= BINS_OF_STEADY_LOG) {
        return 1 - (double)count_bins_in_holes(coverage, which) / BINS;
    }
    int bins = count_bins(coverage, 0) + count_bins(coverage, 1);
    double spacing = bins > 1 ? overlap(coverage, 0, 0, 2) / (bins - 1) : 0;
    return overlap(coverage, spacing, which, which + 1) / length_of(coverage, which);
}

double coverage_of_period(const Coverage *coverage)
{
    return share_of(coverage, 1);
}

double coverage_of_period_before(const Coverage *coverage)
{
    return share_of(coverage, 0);
}

bool coverage_is_whole(double share)
{
    return share >= 1 - LEEWAY;
}

const char *coverage_shortfall(const Coverage *coverage)
{
    double before = coverage_of_period_before(coverage);
    double now = coverage_of_period(coverage);
    if (coverage->occupied[0] == 0 || coverage_is_whole(fmin(before, now)) ||
        fabs(before - now) <= LEEWAY / 2 * now) {
        return NULL;
    }
    return intern_format("the data covers only %.0f%% of %s", fmin(before, now) * 100,
                         before < now ? "the period before" : "this period");
}
