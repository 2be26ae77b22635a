#include "sample_interval.h"

enum {
    ROWS_STUDIED = 1024,
    PAUSE_FACTOR = 3 /* a pause is at least this many times as long as any step in a sweep */
};

#define QUICK_ROW (10 * PR_MILLISECOND)

static const double LEAST_AGREEMENT = 0.8;

typedef struct Timing {
    size_t count;
    PrTime times[ROWS_STUDIED];
    PrTime steps[ROWS_STUDIED]; /* from the row before; 0 without times */
    bool follows_header[ROWS_STUDIED];
} Timing;

static void fill_timing(Timing *timing, const Block *block)
{
    timing->count = block->row_count < ROWS_STUDIED ? block->row_count : ROWS_STUDIED;
    const Event *event = block->events;
    const Event *end = block->event_count > 0 ? event + block->event_count : event;
    PrTime date = PR_NULL_INT;
    for (size_t i = 0; i < timing->count; i++) {
        timing->follows_header[i] = false;
        for (; event != end && event->row <= i; event++) {
            timing->follows_header[i] |= event->kind == EVENT_HEADER || event->kind == EVENT_DATE;
            date = event->kind == EVENT_DATE ? event->time : date;
        }
        PrTime time = block->columns[FIELD_TIME][i].integer;
        timing->times[i] = block->log->clock == CLOCK_DATE_LINES ? date : time;
        timing->steps[i] = i > 0 ? time_between(timing->times[i - 1], timing->times[i]) : 0;
    }
}

/* One GPU that is logged in bursts looks like a large sweep, but its rows come more slowly. */
static bool may_be_sweep(const Timing *timing, size_t start, size_t end)
{
    size_t size = end - start;
    return size <= LARGEST_USUAL_SWEEP ||
           (size <= LARGEST_SWEEP && timing->times[start] != PR_NULL_INT &&
            llabs(time_between(timing->times[start], timing->times[end - 1])) <
                (PrTime)(size - 1) * QUICK_ROW);
}

/* Finds the commonest size of sweep, and returns the share of sweeps that have it. The last one
 * may be cut, and is left out. */
static double find_sweep_size(const Timing *timing, Sweeps *sweeps)
{
    size_t with_size[LARGEST_SWEEP + 1] = {0};
    size_t total = 0;
    size_t start = 0;
    sweeps->size = 0;
    for (size_t i = 1; i < timing->count; i++) {
        bool is_pause = sweeps->pause > 0 && llabs(timing->steps[i]) > sweeps->pause;
        if (sweeps->at_headers ? !timing->follows_header[i] : !is_pause) {
            if (llabs(timing->steps[i]) > SLOWEST_ROW) {
                return 0;
            }
            continue;
        }
        size_t size = i - start;
        if (may_be_sweep(timing, start, i) && ++with_size[size] > with_size[sweeps->size]) {
            sweeps->size = size;
        }
        total++;
        start = i;
    }
    bool ends_well = may_be_sweep(timing, start, timing->count);
    return total > 0 && ends_well ? (double)with_size[sweeps->size] / (double)total : 0;
}

static int compare_times(const void *a, const void *b)
{
    PrTime left = *(const PrTime *)a;
    PrTime right = *(const PrTime *)b;
    return (left > right) - (left < right);
}

/* No fixed limit parts short steps from long ones, so each leap in their sizes is tried. */
static Sweeps sweeps_by_time(const Timing *timing)
{
    PrTime sorted[ROWS_STUDIED];
    memcpy(sorted, timing->steps, timing->count * sizeof *sorted);
    qsort(sorted + 1, timing->count - 1, sizeof *sorted, compare_times);
    Sweeps best = {.size = 1};
    double best_share = LEAST_AGREEMENT;
    for (size_t i = 2; i < timing->count; i++) {
        if (sorted[i - 1] < 0 || sorted[i] / PAUSE_FACTOR <= sorted[i - 1]) {
            continue;
        }
        Sweeps tried = {.pause = sorted[i - 1] / 2 + sorted[i] / 2};
        double share = find_sweep_size(timing, &tried);
        if (share >= best_share && tried.size > 1) {
            best = tried;
            best_share = share;
        }
    }
    bool is_one_sweep = may_be_sweep(timing, 0, timing->count) && timing->times[0] != PR_NULL_INT &&
                        sorted[timing->count - 1] <= QUICK_ROW;
    return is_one_sweep ? (Sweeps){.size = timing->count} : best;
}

static Sweeps find_sweeps(const Options *options, const Timing *timing)
{
    Sweeps found = {.at_headers = true};
    if (find_sweep_size(timing, &found) == 0) {
        found = sweeps_by_time(timing);
    }
    bool is_overruled = options->gpu_count > 0 && options->gpu_count != found.size;
    return is_overruled ? (Sweeps){.size = options->gpu_count} : found;
}

static bool has_ids(const Block *block)
{
    int32_t identity = block->rows[0].identity;
    return identity != ID_MISSING && block->identities[identity].id.field != NO_FIELD;
}

static RowOrder order_of(const Log *log, size_t steps, size_t backward)
{
    if (log->clock != CLOCK_STAMP || backward < 2) {
        return OLDEST_FIRST;
    }
    if (backward > steps * 3 / 4) {
        return NEWEST_FIRST;
    }
    return backward > 2 && backward > steps / 4 ? UNORDERED : OLDEST_FIRST;
}

/* Returns how many steps forward it saw. */
static size_t find_interval(const Timing *timing, const Block *block, Log *log)
{
    PrTime intervals[ROWS_STUDIED];
    size_t count = 0;
    size_t backward = 0;
    size_t last = 0;
    bool is_named = has_ids(block);
    for (size_t i = 1; i < timing->count; i++) {
        if (is_named ? block->rows[i].identity == block->rows[0].identity
                     : i % log->sweeps.size == 0) {
            PrTime step = time_between(timing->times[last], timing->times[i]);
            intervals[count] = llabs(step);
            count += step != 0 ? 1 : 0;
            backward += step < 0 ? 1 : 0;
            last = i;
        }
    }
    PrTime first_step = count > 1 && intervals[1] > intervals[0] ? intervals[1]
                        : count > 0                              ? intervals[0]
                                                                 : 0;
    qsort(intervals, count, sizeof *intervals, compare_times);
    /* Above the median, as loggers that share a file make short steps between the long ones; but
     * not the longest, which may be an outage. */
    log->interval = count > 0 ? intervals[(count - 1) * 3 / 4] : 0;
    log->first_step = first_step < log->interval ? first_step : log->interval;
    log->order = order_of(log, count, backward);
    return backward == 0 ? count : 0;
}

size_t study_timing(const Block *head, Log *log)
{
    const Options *options = head->options;
    log->sweeps = (Sweeps){.size = options->gpu_count > 0 ? options->gpu_count : 1};
    log->surveyed = EMPTY_SPAN;
    if (head->row_count == 0) {
        return 0;
    }
    Timing timing;
    fill_timing(&timing, head);
    for (size_t i = 0; i < timing.count; i++) {
        span_add(&log->surveyed, timing.times[i]);
    }
    if (!has_ids(head)) {
        log->sweeps = find_sweeps(options, &timing);
    }
    return find_interval(&timing, head, log);
}
