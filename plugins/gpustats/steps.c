#include "steps.h"

enum { GAP_INTERVALS = 5, SECONDS_PER_HOUR = 3600 };

#define SHORTEST_GAP (30 * PR_SECOND)

/* What stays the same throughout a block. */
typedef struct Walk {
    Block *block;
    const Log *log;
    int64_t first_line;
    Disorder *disorder;
    bool is_dated;
    PrTime gap_limit;
    PrTime period_start;
    PrTime period_end;
} Walk;

PrTime steps_gap_limit(const Options *options, const Log *log)
{
    if (options->max_gap > 0) {
        return options->max_gap;
    }
    PrTime interval = log->clock == CLOCK_NONE ? options->interval : log->interval;
    if (interval > INT64_MAX / GAP_INTERVALS) {
        return INT64_MAX;
    }
    return interval * GAP_INTERVALS > SHORTEST_GAP ? interval * GAP_INTERVALS : SHORTEST_GAP;
}

static void sight(const Walk *walk, Sighting *sighting, size_t row, PrTime time)
{
    sighting->time = walk->is_dated ? time : PR_NULL_INT;
    sighting->file = walk->log->file.name;
    sighting->line = walk->first_line + walk->block->rows[row].line;
}

static void count_first(const Walk *walk, Sighting *sighting, size_t row, PrTime time)
{
    if (sighting->count++ == 0) {
        sight(walk, sighting, row, time);
    }
}

static void add_gap(const Walk *walk, size_t row, PrTime step)
{
    const RowInfo *info = &walk->block->rows[row];
    Tally *tally = info->tally;
    double seconds = (double)step / PR_SECOND;
    tally->gaps.count++;
    tally->gap_seconds += seconds;
    if (seconds > tally->longest_gap) {
        tally->longest_gap = seconds;
        sight(walk, &tally->gaps, row, info->gpu->latest.time);
    }
}

/* Two long steps alike mean that the logger was restarted with a longer interval. */
static bool is_new_rhythm(const Walk *walk, PrTime step, PrTime step_before)
{
    return walk->block->options->max_gap == 0 && step_before > step - step / 4 &&
           step > step_before - step_before / 4;
}

/* For a step that is not of the usual kind: whether the time it spans was covered all the same. */
static bool is_bridged(const Walk *walk, size_t row, PrTime time, PrTime step)
{
    const RowInfo *info = &walk->block->rows[row];
    const Gpu *gpu = info->gpu;
    if (gpu->latest.log != walk->log) {
        if (walk->is_dated && gpu->tally.samples > 0 && time >= gpu->tally.first &&
            time < gpu->tally.last) {
            count_first(walk, &walk->disorder->overlaps, row, time);
        }
        return step >= 0 && step <= walk->gap_limit;
    }
    if (step < 0) {
        count_first(walk, &walk->disorder->steps_back, row, time);
        return false;
    }
    if (is_new_rhythm(walk, step, gpu->latest.step)) {
        return true;
    }
    if (info->tally != NULL && info->tally->samples > 0) {
        add_gap(walk, row, step);
    }
    return false;
}

/* The seconds covered since the GPU's last sample, or NaN. */
static inline double take_step(const Walk *walk, size_t row, PrTime time)
{
    Latest *latest = &walk->block->rows[row].gpu->latest;
    PrTime step = walk->log->is_newest_first ? time_between(time, latest->time)
                                             : time_between(latest->time, time);
    bool is_usual = latest->log == walk->log && step >= 0 && step <= walk->gap_limit;
    bool is_covered = latest->log != NULL && latest->time != PR_NULL_INT && time != PR_NULL_INT &&
                      (is_usual || is_bridged(walk, row, time, step));
    latest->step = step;
    latest->time = time;
    return is_covered ? (double)step / PR_SECOND : NAN;
}

/* In Wh: by the trapezoid under the power, or else by the GPU's own counter. */
static inline double take_energy(const Block *block, size_t row, double seconds)
{
    Latest *latest = &block->rows[row].gpu->latest;
    double joules = NAN;
    if (block->columns[FIELD_POWER] != NULL) {
        double power = block->columns[FIELD_POWER][row].real;
        joules = (latest->power + power) / 2 * seconds;
        latest->power = power;
    }
    if (block->columns[FIELD_ENERGY_COUNTER] != NULL) {
        double counter = block->columns[FIELD_ENERGY_COUNTER][row].real;
        if (isnan(joules) && latest->log == block->log && counter >= latest->energy_counter) {
            joules = counter - latest->energy_counter;
        }
        latest->energy_counter = counter;
    }
    return joules * (1.0 / SECONDS_PER_HOUR);
}

static inline void add_to_tally(const Walk *walk, size_t row, PrTime time, double seconds)
{
    const RowInfo *info = &walk->block->rows[row];
    Tally *tally = info->tally;
    if (tally->samples++ == 0 || tally->first == PR_NULL_INT) {
        tally->first = time;
        tally->last = time;
    } else if (time != PR_NULL_INT) {
        tally->first = time < tally->first ? time : tally->first;
        tally->last = time > tally->last ? time : tally->last;
    }
    tally->seconds += isnan(seconds) ? 0 : seconds;
    if (info->fault != FAULT_NONE) {
        count_first(walk, info->fault == FAULT_LOST ? &tally->lost : &tally->errors, row, time);
    }
}

static inline void follow_row(const Walk *walk, size_t row)
{
    Block *block = walk->block;
    RowInfo *info = &block->rows[row];
    Gpu *gpu = info->gpu;
    PrTime time = block->columns[FIELD_TIME][row].integer;
    bool is_counted = !walk->is_dated || time == PR_NULL_INT ||
                      (time >= walk->period_start && time < walk->period_end);
    info->tally = is_counted ? &gpu->tally : NULL;
    block->columns[FIELD_GPU][row].text = gpu->name;
    double seconds = take_step(walk, row, time);
    if (block->columns[FIELD_ENERGY] != NULL) {
        double energy = take_energy(block, row, seconds);
        block->columns[FIELD_ENERGY][row].real = energy;
        gauge_add(&gpu->tally.energy, is_counted ? energy : NAN);
    }
    if (is_counted) {
        add_to_tally(walk, row, time, seconds);
    }
    gpu->latest.log = walk->log;
}

/* Without a clock, a GPU's samples are numbered, and timed by the `interval` option if given. */
static void number_samples(Block *block)
{
    const Options *options = block->options;
    bool is_timed = block->log->clock == CLOCK_NONE && options->interval > 0;
    PrTime start = options->start != PR_NULL_INT ? options->start : 0;
    for (size_t i = 0; i < block->row_count; i++) {
        int64_t number = block->rows[i].gpu->latest.number++;
        PrTime since;
        if (!is_timed) {
            block->columns[FIELD_SAMPLE][i].integer = number + 1;
        } else if (!__builtin_mul_overflow(number, options->interval, &since)) {
            block->columns[FIELD_TIME][i].integer = time_after(start, since);
        }
    }
}

/* Times without a date are no moments, so they move to `elapsed`. */
static void fill_elapsed(const Walk *walk)
{
    const Block *block = walk->block;
    for (size_t i = 0; i < block->row_count; i++) {
        PrValue *time = &block->columns[FIELD_TIME][i];
        bool is_span = !walk->is_dated && time->integer != PR_NULL_INT;
        block->columns[FIELD_ELAPSED][i].real = is_span ? (double)time->integer / PR_SECOND : NAN;
        time->integer = is_span ? PR_NULL_INT : time->integer;
    }
}

void steps_follow(Block *block, int64_t first_line, Disorder *disorder)
{
    const Options *options = block->options;
    const PrPeriod *period = pr_period(options->source);
    const Walk walk = {
        .block = block,
        .log = block->log,
        .first_line = first_line,
        .disorder = disorder,
        .is_dated = log_is_dated(block->log, options),
        .gap_limit = steps_gap_limit(options, block->log),
        .period_start = period->start,
        .period_end = period->end,
    };
    if (block->columns[FIELD_SAMPLE] != NULL ||
        (block->log->clock == CLOCK_NONE && options->interval > 0)) {
        number_samples(block);
    }
    for (size_t i = 0; i < block->row_count; i++) {
        follow_row(&walk, i);
    }
    if (block->columns[FIELD_ELAPSED] != NULL) {
        fill_elapsed(&walk);
    }
}
