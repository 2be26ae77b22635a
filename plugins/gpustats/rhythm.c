#include "rhythm.h"

#include "block.h"

#include <stdlib.h>

enum {
    ROWS_STUDIED = 1024,
    PAUSE_FACTOR = 3 /* a pause is at least this many times as long as any step in a sweep */
};

#define QUICK_ROW (10 * PR_MILLISECOND)

static const double LEAST_AGREEMENT = 0.8;

typedef struct Rhythm {
    size_t count;
    PrTime times[ROWS_STUDIED];
    PrTime steps[ROWS_STUDIED]; /* from the row before; 0 without times */
    bool follows_header[ROWS_STUDIED];
} Rhythm;

static void fill_rhythm(Rhythm *rhythm, const Block *block)
{
    rhythm->count = block->row_count < ROWS_STUDIED ? block->row_count : ROWS_STUDIED;
    const Event *event = block->events;
    const Event *end = block->event_count > 0 ? event + block->event_count : event;
    PrTime date = PR_NULL_INT;
    for (size_t i = 0; i < rhythm->count; i++) {
        for (; event != end && event->row <= i; event++) {
            rhythm->follows_header[i] |= event->kind == EVENT_HEADER || event->kind == EVENT_DATE;
            date = event->kind == EVENT_DATE ? event->time : date;
        }
        PrTime time = block->columns[FIELD_TIME][i].integer;
        rhythm->times[i] = block->log->clock == CLOCK_DATE_LINES ? date : time;
        rhythm->steps[i] = i > 0 ? time_between(rhythm->times[i - 1], rhythm->times[i]) : 0;
    }
}

/* Finds the commonest size of sweep, and returns the share of sweeps that have it. The last one
 * may be cut, and is left out. */
static double find_sweep_size(const Rhythm *rhythm, Sweeps *sweeps)
{
    size_t with_size[LARGEST_SWEEP + 1] = {0};
    size_t total = 0;
    size_t start = 0;
    sweeps->size = 0;
    for (size_t i = 1; i < rhythm->count; i++) {
        bool is_pause = sweeps->pause > 0 && llabs(rhythm->steps[i]) > sweeps->pause;
        if (sweeps->at_headers ? !rhythm->follows_header[i] : !is_pause) {
            if (llabs(rhythm->steps[i]) > SLOWEST_ROW) {
                return 0;
            }
            continue;
        }
        size_t size = i - start;
        if (size <= LARGEST_SWEEP && ++with_size[size] > with_size[sweeps->size]) {
            sweeps->size = size;
        }
        total++;
        start = i;
    }
    bool ends_well = rhythm->count - start <= LARGEST_SWEEP;
    return total > 0 && ends_well ? (double)with_size[sweeps->size] / (double)total : 0;
}

static int compare_times(const void *a, const void *b)
{
    PrTime left = *(const PrTime *)a;
    PrTime right = *(const PrTime *)b;
    return (left > right) - (left < right);
}

/* No fixed limit parts short steps from long ones, so each leap in their sizes is tried. */
static Sweeps sweeps_by_time(const Rhythm *rhythm)
{
    PrTime sorted[ROWS_STUDIED];
    memcpy(sorted, rhythm->steps, sizeof sorted);
    qsort(sorted + 1, rhythm->count - 1, sizeof *sorted, compare_times);
    Sweeps best = {.size = 1};
    double best_share = LEAST_AGREEMENT;
    for (size_t i = 2; i < rhythm->count; i++) {
        if (sorted[i - 1] < 0 || sorted[i] / PAUSE_FACTOR <= sorted[i - 1]) {
            continue;
        }
        Sweeps tried = {.pause = sorted[i - 1] / 2 + sorted[i] / 2};
        double share = find_sweep_size(rhythm, &tried);
        if (share >= best_share && tried.size > 1) {
            best = tried;
            best_share = share;
        }
    }
    bool is_one_sweep = rhythm->count <= LARGEST_SWEEP && rhythm->times[0] != PR_NULL_INT &&
                        sorted[rhythm->count - 1] <= QUICK_ROW;
    return is_one_sweep ? (Sweeps){.size = rhythm->count} : best;
}

static Sweeps find_sweeps(const Options *options, const Rhythm *rhythm)
{
    Sweeps found = {.at_headers = true};
    if (find_sweep_size(rhythm, &found) == 0) {
        found = sweeps_by_time(rhythm);
    }
    bool is_overruled = options->gpu_count > 0 && options->gpu_count != found.size;
    return is_overruled ? (Sweeps){.size = options->gpu_count} : found;
}

static void find_interval(const Rhythm *rhythm, const Block *block, Log *log)
{
    PrTime intervals[ROWS_STUDIED];
    size_t count = 0;
    size_t backward = 0;
    size_t last = 0;
    int32_t identity = block->rows[0].identity;
    bool has_id = identity != ID_MISSING && block->identities[identity].field != NO_FIELD;
    for (size_t i = 1; i < rhythm->count; i++) {
        if (has_id ? block->rows[i].identity == identity : i % log->sweeps.size == 0) {
            PrTime step = time_between(rhythm->times[last], rhythm->times[i]);
            intervals[count] = llabs(step);
            count += step != 0 ? 1 : 0;
            backward += step < 0 ? 1 : 0;
            last = i;
        }
    }
    qsort(intervals, count, sizeof *intervals, compare_times);
    /* The lower median, so that of one step and one outage the step is taken. */
    log->interval = count > 0 ? intervals[(count - 1) / 2] : 0;
    log->is_newest_first = log->clock == CLOCK_STAMP && backward > 1 && backward > count / 2;
}

void rhythm_study(const Options *options, Log *log, PrText head)
{
    const FieldSet wanted = {.has = {[FIELD_TIME] = true}};
    Block block = {0};
    block_prepare(&block, options, &wanted);
    block_parse(&block, log, &options->columns, head);
    log->sweeps = (Sweeps){.size = options->gpu_count > 0 ? options->gpu_count : 1};
    if (block.row_count > 0) {
        Rhythm *rhythm = pr_allocate(1, sizeof *rhythm);
        fill_rhythm(rhythm, &block);
        log->sweeps = find_sweeps(options, rhythm);
        find_interval(rhythm, &block, log);
        free(rhythm);
    }
    block_release(&block);
}
