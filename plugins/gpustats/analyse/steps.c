/* A sample stands for the time since the one before. The first of a stretch stands for one usual
 * interval, and half of the last is given back, as a job ends on average halfway to its next. */
#include "steps.h"

#include "gpustats/read/clock.h"
#include "steady_runs.h"
#include "tenures.h"

enum { MOST_STRETCHES = 256, MOST_LOGGERS = 4 };

/* What stays the same throughout a block. */
typedef struct Walk {
    Cluster *cluster;
    const Options *options;
    Block *block;
    const Log *log;
    int64_t first_line;
    Disorder *disorder;
    bool is_dated;
    bool drops_repeats;
} Walk;

static Sighting sighting_at(const Walk *walk, size_t row, PrTime time)
{
    return (Sighting){1, walk->is_dated ? time : PR_NULL_INT, walk->log,
                      walk->first_line + walk->block->rows[row].line};
}

static void count_first(const Walk *walk, Sighting *sighting, size_t row, PrTime time)
{
    if (sighting->count++ == 0) {
        *sighting = sighting_at(walk, row, time);
    }
}

static bool matters(const Walk *walk, PrTime time)
{
    return log_matters(walk->log, walk->options, (Span){time, time});
}

static bool is_counted(const Walk *walk, PrTime time)
{
    return !walk->is_dated || time == PR_NULL_INT || is_in_period(walk->options, time);
}

static void set_interval(const Walk *walk, Track *track, PrTime interval)
{
    track->interval = interval;
    track->longest_pause = longest_pause(walk->options, interval);
}

static void keep_stretch(const Cluster *cluster, Track *track, Span stretch)
{
    if (track->stretch_count == MOST_STRETCHES) {
        span_merge(&track->stretches[MOST_STRETCHES - 1], stretch);
        return;
    }
    track->stretches = pr_arena_append(pr_arena(cluster->options->source), track->stretches,
                                       track->stretch_count, sizeof stretch);
    track->stretches[track->stretch_count++] = stretch;
}

void steps_end_stretch(Cluster *cluster, Track *track)
{
    Latest *latest = &track->latest;
    if (latest->held > 0 && track_bins_time(cluster, track, latest->time)) {
        Span extent;
        track_bin_at(cluster, track, latest->time, &extent)->held -= latest->held / 2;
        track->open_bin = NULL;
    }
    latest->held = 0;
}

static void start_stretch(const Walk *walk, Track *track, PrTime time)
{
    steps_end_stretch(walk->cluster, track);
    if (walk->drops_repeats && track->stretch_start != PR_NULL_INT) {
        keep_stretch(walk->cluster, track, (Span){track->stretch_start, track->latest.time});
    }
    track->stretch_start = time;
}

static bool is_within(Span span, PrTime time)
{
    return span.first != PR_NULL_INT && time >= span.first && time <= span.last;
}

/* Whether samples that have been counted cover this time already. Within a file, rows with the time
 * of the row before are no repeats: their logger is faster than its clock is fine. */
static bool is_repeat(const Walk *walk, const Track *track, PrTime time)
{
    if (time == track->latest.time && track->latest.log == walk->log && !track->is_repeating) {
        return false;
    }
    bool is_covered = is_within((Span){track->stretch_start, track->latest.time}, time);
    for (size_t i = track->stretch_count; i > 0 && !is_covered; i--) {
        is_covered = is_within(track->stretches[i - 1], time);
    }
    return is_covered && matters(walk, time);
}

static void add_gap(const Walk *walk, size_t row, Track *track, PrTime time)
{
    PrTime start = track->latest.time < time ? track->latest.time : time;
    PrTime end = track->latest.time < time ? time : track->latest.time;
    if (walk->is_dated && start < walk->options->period.start) {
        start = walk->options->period.start;
    }
    if (!is_counted(walk, end) || time_between(start, end) <= track->longest_pause) {
        return;
    }
    Tally *tally = &track->tally;
    double seconds = seconds_of(time_between(start, end));
    int64_t count = tally->gaps.count + 1;
    tally->gap_seconds += seconds;
    if (seconds > tally->longest_gap) {
        tally->longest_gap = seconds;
        tally->gaps = sighting_at(walk, row, start);
    }
    tally->gaps.count = count;
}

/* Two long steps alike and close together mean that the logger has a longer interval now. */
static bool is_new_interval(const Walk *walk, const Track *track, PrTime step)
{
    return walk->options->max_gap == 0 && track->steps_since_long <= MOST_LOGGERS &&
           track->long_step > step - step / 4 && step > track->long_step - track->long_step / 4;
}

/* Takes an hour out of the step, or puts one in, if the clocks were changed during it. */
static PrTime real_step(const Walk *walk, size_t row, Track *track, PrTime time, PrTime step)
{
    PrTime change =
        walk->drops_repeats && track->interval > 0
            ? clock_change(walk->options->zone, track->latest.time, time, track->interval)
            : 0;
    if (change != 0 && matters(walk, time)) {
        count_first(walk, &walk->disorder->clock_changes, row, time);
    }
    if (change < 0) {
        track->stretch_start = track->stretch_start < time ? track->stretch_start : time;
    }
    return step - change;
}

enum { STEP_BREAKS = -1, STEP_REPEATS = -2 };

/* The time that a step covers which is not of the usual kind, or one of the above. */
static PrTime take_unusual_step(const Walk *walk, size_t row, Track *track, PrTime time,
                                PrTime step)
{
    const Log *earlier = track->latest.log;
    if (earlier == NULL || track->latest.time == PR_NULL_INT || time == PR_NULL_INT) {
        return STEP_BREAKS;
    }
    PrTime written = step;
    step = track->is_repeating ? step : real_step(walk, row, track, time, step);
    if (step == written && time <= track->newest && walk->drops_repeats &&
        is_repeat(walk, track, time)) {
        return STEP_REPEATS;
    }
    if (earlier != walk->log) {
        bool is_near =
            step <= track->longest_pause && step <= longest_pause(walk->options, earlier->interval);
        return step >= 0 && is_near ? step : STEP_BREAKS;
    }
    if (step < 0 && matters(walk, time)) {
        count_first(walk, &walk->disorder->steps_back, row, time);
    }
    if (step <= track->longest_pause) {
        return step >= 0 ? step : STEP_BREAKS;
    }
    if (is_new_interval(walk, track, step)) {
        set_interval(walk, track, step);
        return step;
    }
    track->long_step = step;
    track->steps_since_long = 0;
    add_gap(walk, row, track, time);
    return STEP_BREAKS;
}

static inline PrTime take_step(const Walk *walk, size_t row, Track *track, PrTime time)
{
    if (walk->log->order == UNORDERED) {
        return STEP_BREAKS;
    }
    const Latest *latest = &track->latest;
    PrTime step = walk->log->order == NEWEST_FIRST ? time_between(time, latest->time)
                                                   : time_between(latest->time, time);
    track->steps_since_long++;
    bool is_usual = latest->log == walk->log && step > 0 && step <= track->longest_pause &&
                    step <= PR_HOUR && (time > track->newest || !walk->drops_repeats);
    return is_usual ? step : take_unusual_step(walk, row, track, time, step);
}

/* In Wh: by the trapezoid under the power, or else by the GPU's own counter. */
static inline double take_energy(const Block *block, size_t row, Latest *latest, double seconds)
{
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

/* The track's first sample in this log, or its first since some that were passed over. */
static Track *enter_track(const Walk *walk, Member *member)
{
    Gpu *gpu = member->gpu;
    Track *track = cluster_track(walk->cluster, gpu, walk->log);
    set_interval(walk, track,
                 walk->log->clock == CLOCK_NONE ? walk->options->interval : walk->log->interval);
    track->long_step = 0;
    track->is_repeating = false;
    bool may_be_shared = gpu->uuid != NULL && walk->drops_repeats && gpu->newest_track != track;
    track->shared_until =
        may_be_shared && gpu->newest_track != NULL ? gpu->newest_track->newest : PR_NULL_INT;
    if (member->last_passed_over != PR_NULL_INT && track->latest.log == NULL) {
        track->latest =
            (Latest){walk->log, member->last_passed_over, .power = NAN, .energy_counter = NAN};
    }
    if (track->latest.log == NULL || track->newest == PR_NULL_INT) {
        track->latest.power = track->latest.energy_counter = NAN;
        for (Counter counter = 0; counter < COUNTERS; counter++) {
            track->counters[counter] = NAN;
        }
    }
    member->track = track;
    return track;
}

/* Samples that take no time, or an unknown one, still count in means. */
static double weight_of_unusual(const Walk *walk, Track *track, PrTime step, double *held)
{
    bool is_timed = track->interval > 0 && walk->log->order != UNORDERED;
    if (step == 0) {
        *held = 0;
        return track->latest.weight > 0 ? track->latest.weight : 1;
    }
    bool is_first = track->latest.log != walk->log && walk->log->first_step > 0;
    *held = is_timed ? seconds_of(is_first ? walk->log->first_step : track->interval) : 0;
    return is_timed ? *held : 1;
}

static void share_sample(const Walk *walk, size_t row, Track *track, PrTime time)
{
    walk->block->columns[FIELD_ENERGY][row].real = NAN;
    if (is_counted(walk, time)) {
        track->tally.shared += track->latest.weight * !walk->block->rows[row].holds_no_time;
        count_first(walk, &walk->disorder->shared, row, time);
    }
}

static inline void follow_row(const Walk *walk, size_t row)
{
    Block *block = walk->block;
    RowInfo *info = &block->rows[row];
    Track *track =
        info->member->track != NULL ? info->member->track : enter_track(walk, info->member);
    Latest *latest = &track->latest;
    PrTime time = block->columns[FIELD_TIME][row].integer;
    PrTime step = take_step(walk, row, track, time);
    track->is_repeating = step == STEP_REPEATS;
    if (step == STEP_REPEATS) {
        count_first(walk, &walk->disorder->repeats, row, time);
        info->member = NULL;
        return;
    }
    if (step == STEP_BREAKS) {
        start_stretch(walk, track, time);
    }
    double seconds = step >= 0 ? seconds_of(step) : NAN;
    double held = seconds;
    latest->weight = step > 0 ? seconds : weight_of_unusual(walk, track, step, &held);
    latest->held = step != 0 ? held : latest->held;
    info->lacks_step = step <= 0;
    info->holds_no_time = held == 0;
    block->columns[FIELD_WEIGHT][row].real = latest->weight;
    block->columns[FIELD_ENERGY][row].real = take_energy(block, row, latest, seconds);
    latest->log = walk->log;
    latest->time = time;
    track->newest = time > track->newest ? time : track->newest;
    if (time <= track->shared_until && time != PR_NULL_INT) {
        share_sample(walk, row, track, time);
    }
}

/* What follow_row would do to the rows of the GPU that has row `first`. */
static void follow_steady_gpu(Block *block, SteadyRun run, size_t first)
{
    Track *track = block->rows[first].member->track;
    Latest latest = track->latest;
    const PrValue *times = block->columns[FIELD_TIME];
    for (size_t row = first; row < run.end; row += run.sweep_size) {
        double seconds = seconds_of(times[row].integer - latest.time);
        latest.weight = latest.held = seconds;
        block->columns[FIELD_WEIGHT][row].real = seconds;
        block->columns[FIELD_ENERGY][row].real = take_energy(block, row, &latest, seconds);
        latest.time = times[row].integer;
    }
    track->latest = latest;
    track->newest = latest.time;
    track->steps_since_long += (int64_t)((run.end - run.first) / run.sweep_size);
}

/* Returns the first row that is not steady. */
static size_t follow_steady_run(Block *block, size_t row)
{
    SteadyRun run = steady_run_at(block, row);
    if (run.end == run.first) {
        return row;
    }
    for (size_t first = run.first; first < run.first + run.sweep_size; first++) {
        follow_steady_gpu(block, run, first);
    }
    block->runs =
        pr_array_reserve(block->runs, &block->run_capacity, block->run_count + 1, sizeof run);
    block->runs[block->run_count++] = run;
    return run.end;
}

static void follow_rows(const Walk *walk)
{
    Block *block = walk->block;
    for (size_t row = 0; row < block->row_count;) {
        size_t end =
            row + LARGEST_SWEEP < block->row_count ? row + LARGEST_SWEEP : block->row_count;
        for (; row < end; row++) {
            follow_row(walk, row);
        }
        row = walk->drops_repeats ? follow_steady_run(block, row) : row;
    }
}

void steps_follow(Cluster *cluster, Block *block, int64_t first_line, Disorder *disorder)
{
    const Log *log = block->log;
    bool is_dated = log_is_dated(log, cluster->options);
    const Walk walk = {
        .cluster = cluster,
        .options = cluster->options,
        .block = block,
        .log = log,
        .first_line = first_line,
        .disorder = disorder,
        .is_dated = is_dated,
        .drops_repeats = log->order == OLDEST_FIRST &&
                         (log->clock == CLOCK_STAMP || log->clock == CLOCK_DATE_LINES),
    };
    int64_t repeats = disorder->repeats.count;
    follow_rows(&walk);
    if (disorder->repeats.count > repeats) {
        block_compact(block);
    }
    for (size_t i = 0; walk.drops_repeats && i < pr_dict_count(block->identity_keys); i++) {
        const Member *member = block->identities[i].member;
        if (member != NULL && (member->gpu->newest_track == NULL ||
                               member->gpu->newest_track->newest < member->track->newest)) {
            member->gpu->newest_track = member->track;
        }
    }
}

void steps_pass_over(const Block *block)
{
    const Log *log = block->log;
    for (size_t i = 0; log->order == OLDEST_FIRST && i < log->member_count; i++) {
        log->members[i]->last_passed_over = log->members[i]->span.last;
    }
}
