#include "readings.h"

#include "tenures.h"

enum { FLAGS_PER_CAUSE = 2, SWEEPS_AT_ONCE = 64 /* their columns fit the first-level cache */ };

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

/* What samples add to in a track besides its bins, copied out so that it can stay in registers. */
typedef struct Sums {
    double seconds;
    Mean power;
    Peaks peaks;
} Sums;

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
static inline void add_to_tally(Sums *sums, Histogram *histogram, const Columns *columns,
                                size_t row, bool lacks_step)
{
    Peaks *peaks = &sums->peaks;
    double weight = columns->weight[row].real;
    double percent = reading(columns->utilization, row);
    double power = reading(columns->power, row);
    double used = reading(columns->memory_used, row);
    double size = reading(columns->memory_total, row);
    sums->seconds += lacks_step ? 0 : weight;
    if (!isnan(power)) {
        sums->power.weight += weight;
        sums->power.sum += power * weight;
    }
    if (!isnan(percent)) {
        double half_up = percent + 0.5;
        PercentStep *step = &histogram->steps[(int)raised(0, half_up < 100 ? half_up : 100)];
        step->count++;
        step->weight += weight;
    }
    peaks->utilization = raised(peaks->utilization, percent);
    peaks->memory = raised(peaks->memory, used);
    peaks->memory_size =
        raised(peaks->memory_size, isnan(size) ? used + reading(columns->memory_free, row) : size);
}

static inline Sums sums_of(const Track *track)
{
    return (Sums){track->tally.seconds, track->tally.power, track->peaks};
}

static inline void keep_sums(Track *track, Sums sums)
{
    track->tally.seconds = sums.seconds;
    track->tally.power = sums.power;
    track->peaks = sums.peaks;
}

static inline void add_to_bin(Bin *bin, const Columns *columns, size_t row, bool holds_no_time)
{
    double weight = columns->weight[row].real;
    double percent = reading(columns->utilization, row);
    bin->weight += weight;
    bin->held += holds_no_time ? 0 : weight;
    if (!isnan(percent)) {
        bin->rated += weight;
        bin->busy += percent * weight;
        bin->idle += percent < IDLE_BELOW ? weight : 0;
    }
    if (isnan(columns->energy[row].real)) {
        bin->unmetered += (float)weight;
    } else {
        bin->energy = sum_of_known(bin->energy, columns->energy[row].real);
    }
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
    track->open_bin = track_bin_at(cluster, track, position, extent);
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

/* What stays the same throughout a block. */
typedef struct Pass {
    const Cluster *cluster;
    const Block *block;
    int64_t first_line;
    Columns columns;
    Flags causes[CAUSES];
    Span counted;
} Pass;

/* Every `stride`th row from `first` up to `end`, all of one track. */
typedef struct Rows {
    size_t first;
    size_t end;
    size_t stride;
} Rows;

/* `bin` may be NULL. */
static inline void add_cause(const Pass *pass, Cause cause, Rows rows, Bin *bin, bool is_in_tally)
{
    const Flags flags = pass->causes[cause];
    Tally *tally = &pass->block->rows[rows.first].member->track->tally;
    Mean slowed = tally->slowed[cause];
    Span span = tally->slowed_span[cause];
    int64_t highest = PR_NULL_INT;
    for (size_t row = rows.first; row < rows.end; row += rows.stride) {
        int64_t flag = flag_at(flags, row);
        highest = flag > highest ? flag : highest;
        if (flag != PR_NULL_INT) {
            slowed.weight += pass->columns.weight[row].real;
        }
        if (flag > 0) {
            slowed.sum += pass->columns.weight[row].real;
            span_add(&span, pass->columns.time[row].integer);
        }
    }
    if (is_in_tally) {
        tally->slowed[cause] = slowed;
        tally->slowed_span[cause] = span;
    }
    if (cause == CAUSE_THERMAL && bin != NULL && highest != PR_NULL_INT) {
        bin->slowed = (float)larger(bin->slowed, (double)highest);
    }
}

/* The rows are in order of time, and all go into `bin`, unless it is NULL. Either all or none count
 * for the period. They are one row, or of a steady run. */
static inline __attribute__((always_inline)) void add_rows(const Pass *pass, Rows rows, Bin *bin,
                                                           bool is_steady)
{
    const Columns *columns = &pass->columns;
    const RowInfo *info = is_steady ? &(RowInfo){0} : &pass->block->rows[rows.first];
    Track *track = pass->block->rows[rows.first].member->track;
    bool is_in_tally = is_among(pass->counted, columns->time[rows.first].integer);
    if (bin != NULL) {
        Bin sum = *bin;
        for (size_t row = rows.first; row < rows.end; row += rows.stride) {
            add_to_bin(&sum, columns, row, info->holds_no_time);
        }
        *bin = sum;
    }
    if (is_in_tally) {
        Sums sums = sums_of(track);
        Histogram *histogram = &track->gpu->histogram;
        size_t row = rows.first;
        for (; row < rows.end; row += rows.stride) {
            add_to_tally(&sums, histogram, columns, row, info->lacks_step);
        }
        keep_sums(track, sums);
        track->tally.samples += (int64_t)((row - rows.first) / rows.stride);
        span_add(&track->tally.span, columns->time[rows.first].integer);
        span_add(&track->tally.span, columns->time[row - rows.stride].integer);
    }
    for (Cause cause = 0; cause < CAUSES; cause++) {
        if (pass->causes[cause].first != NULL) {
            add_cause(pass, cause, rows, bin, is_in_tally);
        }
    }
}

static void add_singly(const Pass *pass, size_t first, size_t end)
{
    const Block *block = pass->block;
    const bool is_numbered = block->log->clock == CLOCK_NONE && block->options->interval == 0;
    for (size_t row = first; row < end; row++) {
        const RowInfo *info = &block->rows[row];
        PrTime time = pass->columns.time[row].integer;
        PrTime position =
            is_numbered ? block->columns[FIELD_SAMPLE][row].integer * PR_SECOND : time;
        add_rows(pass, (Rows){row, row + 1, 1},
                 find_bin(pass->cluster, info->member->track, position), false);
        if (info->fault != FAULT_NONE && is_among(pass->counted, time)) {
            add_fault(&info->member->track->tally, block, row, pass->first_line);
        }
    }
}

/* The times that go where those of the sweep at `first` went: into the open bins, and on their side
 * of the period's start. Empty if there are none. */
static Span times_like_sweep(const Pass *pass, size_t first, size_t size)
{
    PrTime start = pass->counted.first;
    Span times =
        pass->columns.time[first].integer < start ? (Span){INT64_MIN, start - 1} : pass->counted;
    for (size_t row = first; row < first + size; row++) {
        const Track *track = pass->block->rows[row].member->track;
        Span open = track->open_bin != NULL ? track->open_extent : (Span){INT64_MAX, INT64_MIN};
        times.first = open.first > times.first ? open.first : times.first;
        times.last = open.last < times.last ? open.last : times.last;
    }
    return times;
}

/* A sweep that is added singly opens the bins, and those after it are added while they fit. */
static void add_steady_run(const Pass *pass, SteadyRun run)
{
    const PrValue *time = pass->columns.time;
    size_t size = run.sweep_size;
    for (size_t first = run.first; first < run.end;) {
        add_singly(pass, first, first + size);
        Span times = times_like_sweep(pass, first, size);
        first += size;
        size_t end = first;
        size_t most =
            run.end - first < SWEEPS_AT_ONCE * size ? run.end : first + SWEEPS_AT_ONCE * size;
        while (end < most && time[end].integer >= times.first && time[end].integer <= times.last) {
            end++;
        }
        end -= (end - first) % size;
        for (size_t row = first; row < first + size && row < end; row++) {
            add_rows(pass, (Rows){row, end, size}, pass->block->rows[row].member->track->open_bin,
                     true);
        }
        first = end;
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
        if (!isnan(growth) && is_among(counted, block->columns[FIELD_TIME][i].integer)) {
            double *sum = &track->tally.counter_growth[counter];
            *sum = sum_of_known(*sum, fmax(growth, 0));
        }
        track->counters[counter] =
            isnan(values[i].real) ? track->counters[counter] : values[i].real;
    }
}

void readings_add(Cluster *cluster, const Block *block, int64_t first_line)
{
    PrValue *const *of = block->columns;
    Pass pass = {cluster, block, first_line,
                 .columns = {of[FIELD_TIME], of[FIELD_WEIGHT], of[FIELD_ENERGY],
                             of[FIELD_UTILIZATION], of[FIELD_TEMPERATURE], of[FIELD_POWER],
                             of[FIELD_MEMORY_USED], of[FIELD_MEMORY_TOTAL], of[FIELD_MEMORY_FREE]},
                 .counted = counted_times(block)};
    for (Cause cause = 0; cause < CAUSES; cause++) {
        pass.causes[cause] = flags_of(block, cause);
    }
    size_t row = 0;
    for (size_t i = 0; i < block->run_count; i++) {
        add_singly(&pass, row, block->runs[i].first);
        add_steady_run(&pass, block->runs[i]);
        row = block->runs[i].end;
    }
    add_singly(&pass, row, block->row_count);
    for (Counter counter = 0; counter < COUNTERS; counter++) {
        add_counter(block, counter);
    }
}
