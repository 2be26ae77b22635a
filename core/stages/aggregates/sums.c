/* count, sum, mean and stddev. */
#include "base/intern.h"
#include "stages/aggregates/aggregate.h"
#include "stages/aggregates/compensated.h"
#include "stages/expr/coerce.h"

typedef struct RealSum {
    Compensated total;
    int64_t count;
} RealSum;

/* Packed, so that states need no more alignment than cells do. */
typedef struct __attribute__((packed)) IntegerSum {
    __int128 total;
    int64_t count;
} IntegerSum;

/* Welford's. */
typedef struct Spread {
    double count;
    double mean;
    double squares; /* of the distances from the mean */
} Spread;

static void add_count(Aggregate *aggregate, void *state, size_t row)
{
    bool is_condition = aggregate->argument->column.type == PR_BOOL;
    *(int64_t *)state += is_condition ? aggregate->values[row].integer : 1;
}

static void merge_counts(Aggregate *aggregate, void *state, const void *from)
{
    (void)aggregate;
    *(int64_t *)state += *(const int64_t *)from;
}

static void add_real(Aggregate *aggregate, void *state, size_t row)
{
    RealSum *sum = state;
    compensated_add(&sum->total, aggregate->values[row].real);
    sum->count++;
}

static void merge_reals(Aggregate *aggregate, void *state, const void *from)
{
    (void)aggregate;
    RealSum *sum = state;
    const RealSum *other = from;
    compensated_merge(&sum->total, other->total);
    sum->count += other->count;
}

static void add_integer(Aggregate *aggregate, void *state, size_t row)
{
    IntegerSum *sum = state;
    sum->total += aggregate->values[row].integer;
    sum->count++;
}

static void merge_integers(Aggregate *aggregate, void *state, const void *from)
{
    (void)aggregate;
    IntegerSum *sum = state;
    const IntegerSum *other = from;
    sum->total += other->total;
    sum->count += other->count;
}

static void merge_spreads(Aggregate *aggregate, void *state, const void *from)
{
    (void)aggregate;
    Spread *spread = state;
    const Spread *other = from;
    if (other->count == 0) {
        return;
    }
    double distance = other->mean - spread->mean;
    double share = other->count / (spread->count + other->count);
    spread->squares += other->squares + spread->count * share * distance * distance;
    spread->mean += distance * share;
    spread->count += other->count;
}

static void add_spread(Aggregate *aggregate, void *state, size_t row)
{
    merge_spreads(aggregate, state, &(Spread){.count = 1, .mean = aggregate->values[row].real});
}

static const Accumulator COUNT = {sizeof(int64_t), add_count, merge_counts, NULL};
static const Accumulator REAL_SUM = {sizeof(RealSum), add_real, merge_reals, NULL};
static const Accumulator INTEGER_SUM = {sizeof(IntegerSum), add_integer, merge_integers, NULL};
static const Accumulator SPREAD = {sizeof(Spread), add_spread, merge_spreads, NULL};

static bool bind_count(Aggregate *aggregate, PrError *error)
{
    (void)error;
    aggregate->column = (PrColumn){.type = PR_INT};
    return true;
}

static PrValue count(const Aggregate *aggregate, void *state)
{
    (void)aggregate;
    return pr_int(*(int64_t *)state);
}

static bool bind_sum(Aggregate *aggregate, PrError *error)
{
    if (aggregate->column.type != PR_REAL) {
        aggregate->column.type = PR_INT;
        aggregate->accumulator = &INTEGER_SUM;
    }
    return coerce_number(&aggregate->argument, error);
}

static PrValue sum(const Aggregate *aggregate, void *state)
{
    if (aggregate->column.type == PR_REAL) {
        const RealSum *reals = state;
        return reals->count > 0 ? pr_real(compensated_value(reals->total)) : pr_null(PR_REAL);
    }
    const IntegerSum *integers = state;
    bool fits = integers->total > INT64_MIN && integers->total <= INT64_MAX;
    return pr_int(integers->count > 0 && fits ? (int64_t)integers->total : PR_NULL_INT);
}

static bool bind_mean(Aggregate *aggregate, PrError *error)
{
    if (aggregate->column.type == PR_BOOL) {
        aggregate->column.unit = intern_string("ratio");
    }
    aggregate->column.type = PR_REAL;
    return coerce_type(&aggregate->argument, PR_REAL, error);
}

static PrValue mean(const Aggregate *aggregate, void *state)
{
    return pr_real(sum(aggregate, state).real / (double)((const RealSum *)state)->count);
}

static bool bind_stddev(Aggregate *aggregate, PrError *error)
{
    aggregate->column.better = PR_BETTER_NEITHER;
    return bind_mean(aggregate, error);
}

static PrValue stddev(const Aggregate *aggregate, void *state)
{
    (void)aggregate;
    const Spread *spread = state;
    return spread->count > 1 ? pr_real(sqrt(spread->squares / (spread->count - 1)))
                             : pr_null(PR_REAL);
}

const AggregateType SUM_AGGREGATES[] = {
    {"count", 0, 1, &COUNT, .bind = bind_count, .result = count},
    {"sum", 1, 1, &REAL_SUM, .bind = bind_sum, .result = sum},
    {"mean", 1, 1, &REAL_SUM, .bind = bind_mean, .result = mean},
    {"stddev", 1, 1, &SPREAD, .bind = bind_stddev, .result = stddev},
    {0},
};
