#include "readings.h"

enum { FLAGS_PER_CAUSE = 2 };

/* A cause holds if either of its flags does. */
static const Field CAUSE_FLAGS[CAUSES][FLAGS_PER_CAUSE] = {
    [CAUSE_POWER] = {FIELD_SW_POWER_CAP, FIELD_SW_POWER_CAP},
    [CAUSE_THERMAL] = {FIELD_SW_THERMAL, FIELD_HW_THERMAL},
    [CAUSE_HARDWARE] = {FIELD_HW_SLOWDOWN, FIELD_HW_POWER_BRAKE},
    [CAUSE_UNSTATED] = {FIELD_THROTTLED, FIELD_THROTTLED},
};

static const Field COUNTER_FIELDS[COUNTERS] = {
    [COUNTER_POWER_CAP] = FIELD_POWER_CAP_COUNTER,
    [COUNTER_THERMAL] = FIELD_THERMAL_COUNTER,
    [COUNTER_HW_THERMAL] = FIELD_HW_THERMAL_COUNTER,
    [COUNTER_POWER_BRAKE] = FIELD_POWER_BRAKE_COUNTER,
};

/* Rounds to 0%. */
static const double IDLE_BELOW = 0.5;

/* What one sample gives both its tally and its bin. */
typedef struct Sample {
    PrTime time;
    double weight;
    double utilization;
    double temperature;
    double energy;
} Sample;

typedef struct Flags {
    const PrValue *first; /* NULL if neither was logged */
    const PrValue *second;
} Flags;

static inline double reading(const Block *block, Field field, size_t row)
{
    return block->columns[field] != NULL ? block->columns[field][row].real : NAN;
}

static Flags flags_of(const Block *block, Cause cause)
{
    const PrValue *first = block->columns[CAUSE_FLAGS[cause][0]];
    const PrValue *second = block->columns[CAUSE_FLAGS[cause][1]];
    return (Flags){first != NULL ? first : second, second != NULL ? second : first};
}

/* Null is the smallest integer. */
static inline int64_t flag_at(Flags flags, size_t row)
{
    int64_t first = flags.first[row].integer;
    return first > flags.second[row].integer ? first : flags.second[row].integer;
}

static inline void mean_add(Mean *mean, double value, double weight)
{
    if (!isnan(value)) {
        mean->weight += weight;
        mean->sum += value * weight;
    }
}

static inline void add_utilization(Track *track, const Sample *sample)
{
    double percent = sample->utilization;
    if (isnan(percent)) {
        return;
    }
    Tally *tally = &track->tally;
    mean_add(&tally->utilization, percent, sample->weight);
    tally->idle_weight += percent < IDLE_BELOW ? sample->weight : 0;
    tally->utilization_peak = larger(tally->utilization_peak, percent);
    double within = percent < 0 ? 0 : percent > 100 ? 100 : percent;
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): not negative, and lround is a call */
    track->gpu->histogram.weights[(int)(within + 0.5)] += sample->weight;
    track->gpu->histogram.count++;
}

static inline void add_to_tally(Track *track, const Sample *sample, const Block *block, size_t row)
{
    Tally *tally = &track->tally;
    tally->samples++;
    span_add(&tally->span, sample->time);
    tally->seconds += isnan(block->rows[row].seconds) ? 0 : block->rows[row].seconds;
    tally->energy = sum_of_known(tally->energy, sample->energy);
    add_utilization(track, sample);
    mean_add(&tally->power, reading(block, FIELD_POWER, row), sample->weight);
    tally->temperature_peak = larger(tally->temperature_peak, sample->temperature);
    double used = reading(block, FIELD_MEMORY_USED, row);
    double size = reading(block, FIELD_MEMORY_TOTAL, row);
    tally->memory_peak = larger(tally->memory_peak, used);
    tally->memory_size = larger(tally->memory_size,
                                isnan(size) ? used + reading(block, FIELD_MEMORY_FREE, row) : size);
}

static inline Bin *add_to_bin(Track *track, PrTime position, const Sample *sample, double held)
{
    if (track->open_bin == NULL || position < track->open_extent.first ||
        position > track->open_extent.last) {
        track->open_bin = bins_at(&track->bins, track->grid, position, &track->open_extent);
    }
    Bin *bin = track->open_bin;
    bin->weight += sample->weight;
    bin->held += held;
    if (!isnan(sample->utilization)) {
        bin->rated += sample->weight;
        bin->busy += sample->utilization * sample->weight;
        bin->idle += sample->utilization < IDLE_BELOW ? sample->weight : 0;
    }
    bin->energy = sum_of_known(bin->energy, sample->energy);
    bin->heat = (float)larger(bin->heat, sample->temperature);
    return bin;
}

static void add_fault(Tally *tally, const Block *block, size_t row, int64_t first_line)
{
    const RowInfo *info = &block->rows[row];
    Sighting *sighting = info->fault == FAULT_LOST ? &tally->lost : &tally->errors;
    if (sighting->count++ == 0) {
        bool is_dated = log_is_dated(block->log, block->options);
        *sighting = (Sighting){1, is_dated ? block->columns[FIELD_TIME][row].integer : PR_NULL_INT,
                               block->log, first_line + info->line};
    }
}

/* The times of a block's samples that count for the period. Those without a time count too. */
static Span counted_times(const Block *block)
{
    const PrPeriod *period = &block->options->period;
    return period->is_set && log_is_dated(block->log, block->options)
               ? (Span){period->start, period->end - 1}
               : (Span){INT64_MIN, INT64_MAX};
}

static inline bool is_counted(Span counted, PrTime time)
{
    return (time >= counted.first && time <= counted.last) || time == PR_NULL_INT;
}

static void add_gauges(const Cluster *cluster, const Block *block, int64_t first_line)
{
    const Span counted = counted_times(block);
    const Flags thermal = flags_of(block, CAUSE_THERMAL);
    const bool is_numbered = block->log->clock == CLOCK_NONE && block->options->interval == 0;
    for (size_t i = 0; i < block->row_count; i++) {
        const RowInfo *info = &block->rows[i];
        Track *track = info->member->track;
        const Sample sample = {
            block->columns[FIELD_TIME][i].integer, block->columns[FIELD_WEIGHT][i].real,
            reading(block, FIELD_UTILIZATION, i), reading(block, FIELD_TEMPERATURE, i),
            block->columns[FIELD_ENERGY][i].real};
        PrTime position =
            is_numbered ? block->columns[FIELD_SAMPLE][i].integer * PR_SECOND : sample.time;
        if (track_bins_time(cluster, track, position)) {
            Bin *bin = add_to_bin(track, position, &sample, info->held);
            if (thermal.first != NULL && flag_at(thermal, i) != PR_NULL_INT && bin->slowed != 1) {
                bin->slowed = (float)flag_at(thermal, i);
            }
        }
        if (is_counted(counted, sample.time)) {
            add_to_tally(track, &sample, block, i);
            if (info->fault != FAULT_NONE) {
                add_fault(&track->tally, block, i, first_line);
            }
        }
    }
}

static void add_cause(const Block *block, Cause cause)
{
    const Span counted = counted_times(block);
    const Flags flags = flags_of(block, cause);
    for (size_t i = 0; flags.first != NULL && i < block->row_count; i++) {
        PrTime time = block->columns[FIELD_TIME][i].integer;
        int64_t flag = flag_at(flags, i);
        if (flag == PR_NULL_INT || !is_counted(counted, time)) {
            continue;
        }
        Tally *tally = &block->rows[i].member->track->tally;
        double weight = block->columns[FIELD_WEIGHT][i].real;
        tally->slowed[cause].weight += weight;
        if (flag != 0) {
            tally->slowed[cause].sum += weight;
            span_add(&tally->slowed_span[cause], time);
        }
    }
}

/* A counter's last value before the period is kept, so that growth across its edge counts. */
static void add_counter(const Block *block, Counter counter)
{
    const Span counted = counted_times(block);
    const PrValue *values = block->columns[COUNTER_FIELDS[counter]];
    double direction = block->log->order == NEWEST_FIRST ? -1 : 1;
    for (size_t i = 0; values != NULL && block->log->order != UNORDERED && i < block->row_count;
         i++) {
        Track *track = block->rows[i].member->track;
        double growth = (values[i].real - track->counters[counter]) * direction;
        if (!isnan(growth) && is_counted(counted, block->columns[FIELD_TIME][i].integer)) {
            double *sum = &track->tally.counter_growth[counter];
            *sum = sum_of_known(*sum, fmax(growth, 0));
        }
        track->counters[counter] =
            isnan(values[i].real) ? track->counters[counter] : values[i].real;
    }
}

void readings_add(Cluster *cluster, const Block *block, int64_t first_line)
{
    add_gauges(cluster, block, first_line);
    for (Cause cause = 0; cause < CAUSES; cause++) {
        add_cause(block, cause);
    }
    for (Counter counter = 0; counter < COUNTERS; counter++) {
        add_counter(block, counter);
    }
}

/* Takes the GPU's next count, and returns by how much it grew; or NaN if that is unknown. */
static double take_error_count(const Member *member, ErrorCount next)
{
    MemoryErrors *errors = &member->gpu->memory_errors;
    if (errors->log != member->log && next.time < errors->latest.time) {
        return 0;
    }
    /* GPU 0 of one job need not be GPU 0 of the last on that node. */
    bool is_same_gpu =
        errors->log == member->log || member->gpu->uuid != NULL || member->log->job == NULL;
    double growth = is_same_gpu ? next.count - errors->latest.count : NAN;
    errors->latest = next;
    errors->log = member->log;
    return growth;
}

void memory_errors_add(const Block *block)
{
    const Span counted = counted_times(block);
    const PrValue *counts = block->columns[FIELD_ECC_UNCORRECTED];
    for (size_t i = 0; counts != NULL && i < block->row_count; i++) {
        Member *member = block->rows[i].member;
        MemoryErrors *errors = &member->gpu->memory_errors;
        ErrorCount next = {counts[i].real, block->columns[FIELD_TIME][i].integer};
        if (isnan(next.count)) {
            continue;
        }
        double growth = NAN;
        if (block->log->order == OLDEST_FIRST) {
            member->memory_errors = next;
            growth = take_error_count(member, next);
        } else if (is_counted(counted, next.time)) {
            growth = fmax(next.count - errors->highest, errors->lowest - next.count);
            errors->lowest = fmin(errors->lowest, next.count);
            errors->highest = fmax(errors->highest, next.count);
        }
        if (is_counted(counted, next.time) && !isnan(growth)) {
            errors->is_measured = true;
            errors->growth += fmax(growth, 0);
            span_add(&errors->span, growth > 0 && log_is_dated(block->log, block->options)
                                        ? next.time
                                        : PR_NULL_INT);
        }
    }
}

void memory_errors_recall(const Log *passed_over)
{
    for (size_t i = 0; i < passed_over->member_count; i++) {
        const Member *member = passed_over->members[i];
        if (!isnan(member->memory_errors.count)) {
            take_error_count(member, member->memory_errors);
        }
    }
}
