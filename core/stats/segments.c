/* Optimal partitioning with pruning, which is the PELT of Killick, Fearnhead and Eckley
 * (arXiv:1101.1438). A value costs its squared recursive residual, so that a segment's costs add up
 * to its least-squares error. As in Fearnhead and Rigaill (arXiv:1609.07363), no value costs more
 * than an outlier, and an outlier leaves the line where it is. */
#include "stats/segments.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    SHORTEST_SLOPE = 6,
    LEADING_OUTLIERS = 2,
    /* PELT takes quadratic time where nothing changes, so a long series keeps fewer candidates. */
    MOST_UPDATES = 1 << 19,
    FEWEST_CANDIDATES = 32
};

/* A last segment, and the least-squares line through its values other than outliers. */
typedef struct Candidate {
    double cost; /* of the whole series so far */
    size_t start;
    bool has_slope;
    double count;
    double mean_x; /* x counts from `start` */
    double mean_y;
    double sum_xx; /* about the means */
    double slope;
} Candidate;

typedef struct Search {
    Prices prices;
    Candidate *candidates; /* oldest first */
    size_t count;
    size_t room;
} Search;

static void extend_level(Candidate *candidate, double y, double noise)
{
    double error = y - candidate->mean_y;
    double share = 1 / (candidate->count + 1);
    double cost = (error / noise) * (error / noise) * (1 - share);
    if (!(cost < OUTLIER_COST)) {
        candidate->cost += OUTLIER_COST;
        return;
    }
    candidate->cost += cost;
    candidate->count++;
    candidate->mean_y += error * share;
}

static void extend_slope(Candidate *candidate, double x, double y, double noise)
{
    double dx = x - candidate->mean_x;
    double dy = y - candidate->mean_y;
    double error = dy - candidate->slope * dx;
    double share = 1 / (candidate->count + 1);
    double sum_xx = candidate->sum_xx + dx * dx * (1 - share);
    double gain = (1 - share) / sum_xx;
    double cost = (error / noise) * (error / noise) * gain * candidate->sum_xx;
    if (!(cost < OUTLIER_COST)) {
        candidate->cost += OUTLIER_COST;
        return;
    }
    candidate->cost += cost;
    candidate->count++;
    candidate->mean_x += dx * share;
    candidate->mean_y += dy * share;
    candidate->slope += error * dx * gain;
    candidate->sum_xx = sum_xx;
}

/* Adds a level and a sloping segment whose lines start at the value `y` of `index`. */
static void open_segments(Search *search, size_t start, size_t index, double y, double cost)
{
    Candidate candidate = {
        .cost = cost,
        .start = start,
        .count = 1,
        .mean_x = (double)(index - start),
        .mean_y = y,
    };
    search->candidates[search->count++] = candidate;
    candidate.has_slope = true;
    candidate.cost += search->prices.slope;
    search->candidates[search->count++] = candidate;
}

/* Extends every candidate, and drops those that cannot catch up with `best_cost`. */
static void extend_all(Search *search, size_t index, double y, double best_cost)
{
    double hopeless = best_cost + search->prices.change + search->prices.slope;
    size_t kept = 0;
    for (size_t i = 0; i < search->count; i++) {
        if (search->candidates[i].cost > hopeless + OUTLIER_COST) {
            continue;
        }
        /* Moved first: reading it whole just after changing its parts stalls the processor. */
        Candidate *candidate = &search->candidates[kept];
        if (kept++ < i) {
            *candidate = search->candidates[i];
        }
        if (candidate->has_slope) {
            extend_slope(candidate, (double)(index - candidate->start), y, search->prices.noise);
        } else {
            extend_level(candidate, y, search->prices.noise);
        }
    }
    search->count = kept;
}

/* Of each two neighbours of one kind in the older half, the cheaper stays. The survivors thin out
 * with age, so that a small change can still be placed long after it. */
static void thin_out(Search *search)
{
    Candidate *candidates = search->candidates;
    size_t waiting[2] = {SIZE_MAX, SIZE_MAX};
    size_t kept = 0;
    for (size_t i = 0; i < search->count; i++) {
        size_t *rival = &waiting[candidates[i].has_slope];
        if (i < search->count / 2 && *rival != SIZE_MAX) {
            if (candidates[i].cost < candidates[*rival].cost) {
                candidates[*rival] = candidates[i];
            }
            *rival = SIZE_MAX;
        } else {
            *rival = kept;
            candidates[kept++] = candidates[i];
        }
    }
    search->count = kept;
}

static const Candidate *cheapest(const Search *search)
{
    const Candidate *best = NULL;
    for (size_t i = 0; i < search->count; i++) {
        const Candidate *candidate = &search->candidates[i];
        if ((best == NULL || candidate->cost < best->cost) &&
            (!candidate->has_slope || candidate->count >= SHORTEST_SLOPE)) {
            best = candidate;
        }
    }
    return best;
}

/* segments[i] is the last segment of the best fit that ends with value i. Leaves the whole
 * series' fit at the front. */
static size_t trace_back(Segment *segments, size_t count)
{
    size_t first = count;
    for (size_t end = count; end > 0; end = segments[first].start) {
        segments[--first] = segments[end - 1];
    }
    memmove(segments, segments + first, (count - first) * sizeof *segments);
    return count - first;
}

size_t segments_find(const double *values, size_t count, Prices prices, Segment *segments)
{
    Search search = {.prices = prices, .room = FEWEST_CANDIDATES + MOST_UPDATES / count};
    search.room =
        search.room < 2 * count + FEWEST_CANDIDATES ? search.room : 2 * count + FEWEST_CANDIDATES;
    search.candidates = mem_allocate(search.room, sizeof *search.candidates);
    double best_cost = 0;
    for (size_t i = 0; i < count; i++) {
        extend_all(&search, i, values[i], best_cost);
        if (search.count + 2 > search.room) {
            thin_out(&search);
        }
        if (i <= LEADING_OUTLIERS) {
            open_segments(&search, 0, i, values[i], (double)i * OUTLIER_COST);
        } else {
            open_segments(&search, i, i, values[i], best_cost + prices.change);
        }
        const Candidate *best = cheapest(&search);
        best_cost = best->cost;
        segments[i] =
            (Segment){best->start, i + 1, best->mean_y - best->slope * best->mean_x, best->slope};
    }
    free(search.candidates);
    return trace_back(segments, count);
}
