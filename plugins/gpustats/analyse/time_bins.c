#include "time_bins.h"

enum { MOST_BINS = 200 };

/* Doubling it leads to an hour. */
#define FINEST_WIDTH (PR_HOUR / 4096)

static int64_t floor_divide(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0 ? 1 : 0);
}

static int64_t bin_number(const Grid *grid, PrTime time)
{
    return floor_divide(time_between(grid->origin, time), grid->width);
}

Grid grid_starting_at(PrTime origin)
{
    return (Grid){origin, FINEST_WIDTH, EMPTY_SPAN};
}

void grid_cover(Grid *grid, PrTime time)
{
    span_add(&grid->span, time);
    while (bin_number(grid, grid->span.last) - bin_number(grid, grid->span.first) >= MOST_BINS) {
        grid->width *= 2;
    }
}

void grid_widen(Grid *grid, PrTime least_width)
{
    while (grid->width < least_width && grid->width < INT64_MAX / 2) {
        grid->width *= 2;
    }
}

PrTime grid_time(const Grid *grid, int64_t bin)
{
    PrTime since;
    return __builtin_mul_overflow(bin, grid->width, &since) ? PR_NULL_INT
                                                            : time_after(grid->origin, since);
}

static void merge(Bin *sum, const Bin *bin)
{
    sum->weight += bin->weight;
    sum->held += bin->held;
    sum->rated += bin->rated;
    sum->busy += bin->busy;
    sum->idle += bin->idle;
    sum->energy = sum_of_known(sum->energy, bin->energy);
    sum->unmetered += bin->unmetered;
    sum->heat = larger(sum->heat, bin->heat);
    sum->slowed = (float)larger(sum->slowed, bin->slowed);
}

static Bin *bin_numbered(Bins *bins, int64_t number)
{
    if (bins->count == 0) {
        bins->first = number;
    }
    size_t before = number < bins->first ? (size_t)(bins->first - number) : 0;
    bins->first -= (int64_t)before;
    size_t index = (size_t)(number - bins->first);
    size_t count = index < bins->count + before ? bins->count + before : index + 1;
    bins->items = pr_array_reserve(bins->items, &bins->capacity, count, sizeof(Bin));
    if (before > 0) {
        memmove(bins->items + before, bins->items, bins->count * sizeof(Bin));
    }
    for (size_t i = 0; i < count - bins->count; i++) {
        bins->items[before > 0 ? i : bins->count + i] = EMPTY_BIN;
    }
    bins->count = count;
    return &bins->items[index];
}

void bins_settle(Bins *bins, const Grid *grid)
{
    if (bins->width == grid->width) {
        return;
    }
    const Bins finer = *bins;
    *bins = (Bins){.width = grid->width};
    for (size_t i = 0; i < finer.count; i++) {
        int64_t number = floor_divide(finer.first + (int64_t)i, grid->width / finer.width);
        merge(bin_numbered(bins, number), &finer.items[i]);
    }
    free(finer.items);
}

Bin *bins_at(Bins *bins, Grid *grid, PrTime time, Span *extent)
{
    if (time < grid->span.first || time > grid->span.last) {
        grid_cover(grid, time);
    }
    bins_settle(bins, grid);
    int64_t number = bin_number(grid, time);
    extent->first = grid_time(grid, number);
    extent->last = time_after(extent->first, grid->width - 1);
    return bin_numbered(bins, number);
}

void bins_add(Bins *sum, const Bins *more, int64_t from)
{
    for (size_t i = 0; i < more->count; i++) {
        int64_t number = more->first + (int64_t)i;
        if (number >= from) {
            merge(bin_numbered(sum, number), &more->items[i]);
        }
    }
}

double bin_utilization(const Bin *bin)
{
    return weighted_mean(bin->busy, bin->rated);
}

double bin_power(const Bin *bin)
{
    double seconds = bin->weight - bin->unmetered;
    return seconds > 0 ? bin->energy * seconds_of(PR_HOUR) / seconds : NAN;
}

double bin_idle_seconds(const Bin *bin)
{
    return bin->rated > 0 && bin->held > 0 ? bin->idle / bin->weight * bin->held : NAN;
}
