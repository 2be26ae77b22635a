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

/* The columns that are tallied. Those of readings are NULL if the logs lack them. */
typedef struct Columns {
    const PrValue *time;
    const PrValue *weight;
    const PrValue *energy;
    const PrValue *utilization;
    const PrValue *temperature;
    const PrValue *power;
    const PrValue *memory_used;
    const PrValue *memory_total;
    const PrValue *memory_free;
} Columns;

typedef struct Flags {
    const PrValue *first; /* NULL if neither was logged */
    const PrValue *second;
} Flags;

static inline double reading(const PrValue *column, size_t row)
{
    return column != NULL ? column[row].real : NAN;
}

/* One instruction. A value of NaN leaves the peak alone. */
static inline double raised(double peak, double value)
{
    return value > peak ? value : peak;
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

/* The tally takes its utilization, energy and temperature from the bins, in the end. */
static inline void add_to_tally(Track *track, const Columns *columns, size_t row, double seconds)
{
    Tally *tally = &track->tally;
    Peaks *peaks = &track->peaks;
    double weight = columns->weight[row].real;
    double percent = reading(columns->utilization, row);
    double power = reading(columns->power, row);
    double used = reading(columns->memory_used, row);
    double size = reading(columns->memory_total, row);
    tally->samples++;
    span_add(&tally->span, columns->time[row].integer);
    tally->seconds += raised(0, seconds);
    if (!isnan(power)) {
        tally->power.weight += weight;
        tally->power.sum += power * weight;
    }
    if (!isnan(percent)) {
        double within = raised(0, percent < 100 ? percent : 100);
        /* NOLINTNEXTLINE(bugprone-incorrect-roundings): not negative, and lround is a call */
        PercentStep *step = &track->gpu->histogram.steps[(int)(within + 0.5)];
        step->count++;
        step->weight += weight;
    }
    peaks->utilization = raised(peaks->utilization, percent);
    peaks->memory = raised(peaks->memory, used);
    peaks->memory_size =
        raised(peaks->memory_size, isnan(size) ? used + reading(columns->memory_free, row) : size);
}

static inline void add_to_bin(Bin *bin, const Columns *columns, size_t row, double held)
{
    double weight = columns->weight[row].real;
    double percent = reading(columns->utilization, row);
    bin->weight += weight;
    bin->held += held;
    if (!isnan(percent)) {
        bin->rated += weight;
        bin->busy += percent * weight;
        bin->idle += percent < IDLE_BELOW ? weight : 0;
    }
    bin->energy = sum_of_known(bin->energy, columns->energy[row].real);
    bin->heat = larger(bin->heat, reading(columns->temperature, row));
}

/* NULL for a sample of neither period. */
static inline Bin *find_bin(const Cluster *cluster, Track *track, PrTime position)
{
    if (track->open_bin != NULL && position >= track->open_extent.first &&
        position <= track->open_extent.last) {
        return track->open_bin;
    }
    if (!track_bins_time(cluster, track, position)) {
        return position == PR_NULL_INT ? &track->timeless : NULL;
    }
    Span *extent = &track->open_extent;
    track->open_bin = bins_at(&track->bins, track->grid, position, extent);
    if (!track_bins_time(cluster, track, extent->first) ||
        !track_bins_time(cluster, track, extent->last)) {
        *extent = (Span){position, position};
    }
    return track->open_bin;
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
    PrValue *const *of = block->columns;
    const Columns columns = {of[FIELD_TIME],        of[FIELD_WEIGHT],       of[FIELD_ENERGY],
                             of[FIELD_UTILIZATION], of[FIELD_TEMPERATURE],  of[FIELD_POWER],
                             of[FIELD_MEMORY_USED], of[FIELD_MEMORY_TOTAL], of[FIELD_MEMORY_FREE]};
    const RowInfo *info = block->rows;
    for (size_t i = 0, count = block->row_count; i < count; i++, info++) {
        Track *track = info->track;
        PrTime time = columns.time[i].integer;
        Bin *bin =
            find_bin(cluster, track, is_numbered ? of[FIELD_SAMPLE][i].integer * PR_SECOND : time);
        if (bin != NULL) {
            add_to_bin(bin, &columns, i, info->held);
            if (thermal.first != NULL && flag_at(thermal, i) != PR_NULL_INT && bin->slowed != 1) {
                bin->slowed = (double)flag_at(thermal, i);
            }
        }
        if (is_counted(counted, time)) {
            add_to_tally(track, &columns, i, info->seconds);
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
        Tally *tally = &block->rows[i].track->tally;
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
        Track *track = block->rows[i].track;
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
