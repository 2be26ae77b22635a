#include "stats/stats.h"

#include "base/memory.h"

enum { SORTED_BELOW = 16, PARTITION_ROUNDS = 96 };

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double middle_of(double a, double b, double c)
{
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

/* Returns a split, above 0 and below `count`, with nothing before it larger than anything after. */
static size_t partition(double *values, size_t count)
{
    double pivot = middle_of(values[count / 4], values[count / 2], values[count - count / 4]);
    size_t low = 0;
    size_t high = count - 1;
    for (;;) {
        while (values[low] < pivot) {
            low++;
        }
        while (values[high] > pivot) {
            high--;
        }
        if (low >= high) {
            return high + 1;
        }
        double moved = values[low];
        values[low++] = values[high];
        values[high--] = moved;
    }
}

/* Puts the value of this rank in its sorted place, with no smaller one after it. What is left
 * after a fixed number of rounds is sorted, so unlucky pivots cannot make it quadratic. */
static void select_rank(double *values, size_t count, size_t rank)
{
    for (int round = 0; round < PARTITION_ROUNDS && count >= SORTED_BELOW; round++) {
        size_t split = partition(values, count);
        if (rank < split) {
            count = split;
        } else {
            values += split;
            count -= split;
            rank -= split;
        }
    }
    qsort(values, count, sizeof *values, compare_numbers);
}

QuantileRank stats_rank(size_t count, double fraction)
{
    double position = fmin(fmax(fraction, 0), 1) * (double)(count - 1);
    return (QuantileRank){.below = (size_t)position, .weight = position - floor(position)};
}

double stats_interpolate(double low, double high, double weight)
{
    double span = high - low;
    if (weight == 0 || low == high) {
        return low;
    }
    if (isinf(span)) {
        return low * (1 - weight) + high * weight;
    }
    /* Starting from the nearer end keeps the result between the two. */
    return weight < 0.5 ? low + span * weight : high - span * (1 - weight);
}

double stats_quantile_in_place(double *values, size_t count, double fraction)
{
    if (count == 0) {
        return (double)NAN;
    }
    QuantileRank rank = stats_rank(count, fraction);
    select_rank(values, count, rank.below);
    if (rank.weight == 0) {
        return values[rank.below];
    }
    double next = (double)INFINITY;
    for (size_t i = rank.below + 1; i < count; i++) {
        next = values[i] < next ? values[i] : next;
    }
    return stats_interpolate(values[rank.below], next, rank.weight);
}

double stats_quantile(const double *values, size_t count, double fraction)
{
    double *present = mem_allocate(count, sizeof *present);
    size_t present_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            present[present_count++] = values[i];
        }
    }
    double quantile = stats_quantile_in_place(present, present_count, fraction);
    free(present);
    return quantile;
}

const PrStatsApi stats_api = {
    .quantile = stats_quantile,
    .changes = stats_changes,
    .shifts = stats_shifts,
    .noise = stats_noise,
};
