#include "tally.h"

enum { FLAGS_PER_CAUSE = 2 };

static const double MICROSECOND = 1e-6;

/* A cause holds if either of its flags does, and without flags its counter stands in. */
static const struct {
    Field flags[FLAGS_PER_CAUSE];
    CounterKind counters[FLAGS_PER_CAUSE];
} SIGNS[CAUSES] = {
    [CAUSE_POWER] = {{FIELD_SW_POWER_CAP, FIELD_SW_POWER_CAP},
                     {COUNTER_POWER_CAP, COUNTER_POWER_CAP}},
    [CAUSE_THERMAL] = {{FIELD_SW_THERMAL, FIELD_HW_THERMAL}, {COUNTER_THERMAL, COUNTER_HW_THERMAL}},
    [CAUSE_HARDWARE] = {{FIELD_HW_SLOWDOWN, FIELD_HW_POWER_BRAKE},
                        {COUNTER_HW_THERMAL, COUNTER_POWER_BRAKE}},
    [CAUSE_UNSTATED] = {{FIELD_THROTTLED, FIELD_THROTTLED}, {COUNTERS, COUNTERS}},
};

static const Field COUNTER_FIELDS[COUNTERS] = {
    [COUNTER_POWER_CAP] = FIELD_POWER_CAP_COUNTER,
    [COUNTER_THERMAL] = FIELD_THERMAL_COUNTER,
    [COUNTER_HW_THERMAL] = FIELD_HW_THERMAL_COUNTER,
    [COUNTER_POWER_BRAKE] = FIELD_POWER_BRAKE_COUNTER,
    [COUNTER_ECC] = FIELD_ECC_UNCORRECTED,
};

static inline double reading(const PrValue *column, size_t row)
{
    return column != NULL ? column[row].real : NAN;
}

static inline void add_utilization(Tally *tally, double percent)
{
    if (!isnan(percent)) {
        gauge_add(&tally->utilization, percent);
        double within = percent < 0 ? 0 : percent > 100 ? 100 : percent;
        /* NOLINTNEXTLINE(bugprone-incorrect-roundings): not negative, and lround is a call */
        tally->at_percent[(int)(within + 0.5)]++;
    }
}

static void add_gauges(const Block *block)
{
    const PrValue *utilization = block->columns[FIELD_UTILIZATION];
    const PrValue *used = block->columns[FIELD_MEMORY_USED];
    const PrValue *total = block->columns[FIELD_MEMORY_TOTAL];
    const PrValue *unused = block->columns[FIELD_MEMORY_FREE];
    const PrValue *temperature = block->columns[FIELD_TEMPERATURE];
    const PrValue *power = block->columns[FIELD_POWER];
    for (size_t i = 0; i < block->row_count; i++) {
        Tally *tally = block->rows[i].tally;
        if (tally == NULL) {
            continue;
        }
        add_utilization(tally, reading(utilization, i));
        gauge_add(&tally->memory, reading(used, i));
        gauge_add(&tally->temperature, reading(temperature, i));
        gauge_add(&tally->power, reading(power, i));
        double size = reading(total, i);
        gauge_add(&tally->memory_size, isnan(size) ? reading(used, i) + reading(unused, i) : size);
    }
}

static void add_cause(const Block *block, Cause cause)
{
    const PrValue *first = block->columns[SIGNS[cause].flags[0]];
    const PrValue *second = block->columns[SIGNS[cause].flags[1]];
    first = first != NULL ? first : second;
    second = second != NULL ? second : first;
    for (size_t i = 0; first != NULL && i < block->row_count; i++) {
        Tally *tally = block->rows[i].tally;
        /* Null is the smallest integer. */
        int64_t flag = first[i].integer > second[i].integer ? first[i].integer : second[i].integer;
        if (tally != NULL && flag != PR_NULL_INT) {
            tally->slowed[cause].count++;
            tally->slowed[cause].active += flag;
        }
    }
}

static void add_counter(const Block *block, CounterKind kind)
{
    const PrValue *values = block->columns[COUNTER_FIELDS[kind]];
    for (size_t i = 0; values != NULL && i < block->row_count; i++) {
        if (block->rows[i].tally == NULL || isnan(values[i].real)) {
            continue;
        }
        Counter *counter = &block->rows[i].tally->counters[kind];
        if (counter->count++ > 0 && values[i].real > counter->last) {
            counter->growth += values[i].real - counter->last;
        }
        counter->last = values[i].real;
    }
}

void tally_readings(const Block *block)
{
    add_gauges(block);
    for (Cause cause = 0; cause < CAUSES; cause++) {
        add_cause(block, cause);
    }
    for (CounterKind kind = 0; kind < COUNTERS; kind++) {
        add_counter(block, kind);
    }
}

double gauge_mean(const Gauge *gauge)
{
    return gauge->count > 0 ? gauge->sum / (double)gauge->count : NAN;
}

double gauge_peak(const Gauge *gauge)
{
    return gauge->count > 0 ? gauge->peak : NAN;
}

double tally_seconds(const Tally *tally)
{
    return tally->seconds > 0 ? tally->seconds : NAN;
}

static int percent_at_rank(const Tally *tally, int64_t rank)
{
    int percent = 0;
    for (; percent < PERCENT_STEPS - 1 && rank >= tally->at_percent[percent]; percent++) {
        rank -= tally->at_percent[percent];
    }
    return percent;
}

double tally_percentile(const Tally *tally, double fraction)
{
    if (tally->utilization.count == 0) {
        return NAN;
    }
    double rank = fraction * (double)(tally->utilization.count - 1);
    int below = percent_at_rank(tally, (int64_t)floor(rank));
    int above = percent_at_rank(tally, (int64_t)ceil(rank));
    return below + (above - below) * (rank - floor(rank));
}

double tally_idle_share(const Tally *tally)
{
    int64_t count = tally->utilization.count;
    return count > 0 ? tally->at_percent[0] / (double)count : NAN;
}

double tally_memory_share(const Tally *tally)
{
    double size = gauge_peak(&tally->memory_size);
    return size > 0 ? gauge_peak(&tally->memory) / size : NAN;
}

double tally_slowed_share(const Tally *tally, Cause cause)
{
    const Share *share = &tally->slowed[cause];
    if (share->count > 0) {
        return (double)share->active / (double)share->count;
    }
    double seconds = NAN;
    for (size_t i = 0; i < FLAGS_PER_CAUSE; i++) {
        CounterKind kind = SIGNS[cause].counters[i];
        if (kind != COUNTERS && tally->counters[kind].count > 1) {
            seconds = fmax(seconds, tally->counters[kind].growth * MICROSECOND);
        }
    }
    /* A counter also runs through the gaps. */
    double ratio = seconds / (tally_seconds(tally) + tally->gap_seconds);
    return ratio > 1 ? 1 : ratio;
}
