/* The aggregates that hold values: percentiles, sparkline, distinct and list. */
#include "base/buffer.h"
#include "base/intern.h"
#include "number/scan.h"
#include "stages/aggregates/aggregate.h"
#include "stages/expr/coerce.h"
#include "stats/stats.h"
#include "table/value.h"
#include <perfreport/kit.h>

enum { PERCENT = 100, SPARKLINE_POINTS = 60, MOST_LISTED = 10 };

typedef struct Sample {
    double *numbers;
    size_t count;
} Sample;

typedef struct Different {
    PrValue *values;
    size_t count;
    size_t serial; /* tells this state's values from others' in aggregate->seen; 0 while empty */
} Different;

static void hold(Sample *sample, double number)
{
    sample->numbers = mem_append(sample->numbers, sample->count, sizeof number);
    sample->numbers[sample->count++] = number;
}

static void add_number(Aggregate *aggregate, void *state, size_t row)
{
    hold(state, aggregate->values[row].real);
}

static void merge_samples(Aggregate *aggregate, void *state, const void *from)
{
    (void)aggregate;
    const Sample *other = from;
    for (size_t i = 0; i < other->count; i++) {
        hold(state, other->numbers[i]);
    }
}

static void release_sample(void *state)
{
    free(((Sample *)state)->numbers);
}

/* A list stops at one more value than it shows. */
static void hold_if_new(Aggregate *aggregate, Different *different, PrValue value)
{
    if (aggregate->column.type == PR_TEXT && different->count > MOST_LISTED) {
        return;
    }
    size_t known = aggregate->seen.count;
    different->serial = different->serial != 0 ? different->serial : known + 1;
    const PrValue pair[] = {pr_int((int64_t)different->serial), value};
    if (keyset_add(&aggregate->seen, pair) == known) {
        different->values = mem_append(different->values, different->count, sizeof value);
        different->values[different->count++] = value;
    }
}

static void add_different(Aggregate *aggregate, void *state, size_t row)
{
    PrType type = aggregate->argument->column.type;
    hold_if_new(aggregate, state, keyset_cell(type, aggregate->values[row]));
}

static void merge_different(Aggregate *aggregate, void *state, const void *from)
{
    const Different *other = from;
    for (size_t i = 0; i < other->count; i++) {
        hold_if_new(aggregate, state, other->values[i]);
    }
}

static void release_different(void *state)
{
    free(((Different *)state)->values);
}

const Accumulator SAMPLE_ACCUMULATOR = {sizeof(Sample), add_number, merge_samples, release_sample};
static const Accumulator SERIES = {sizeof(Sample), add_number, NULL, release_sample};
static const Accumulator DIFFERENT = {sizeof(Different), add_different, merge_different,
                                      release_different};

/* NaN if it is not written as a number. */
static double written_percentile(const Syntax *call)
{
    double percent = (double)NAN;
    if (strcmp(call->name, "median") == 0) {
        return (double)PERCENT / 2;
    }
    if (call->count == 1) {
        return scan_number(pr_text_of(call->name + 1), &percent) ? percent : (double)NAN;
    }
    const Syntax *rank = call->arguments[1];
    return rank->kind == SYNTAX_CONSTANT ? value_number(rank->type, rank->value) : percent;
}

static bool bind_percentile(Aggregate *aggregate, PrError *error)
{
    aggregate->parameter = written_percentile(aggregate->call) / PERCENT;
    if (isnan(aggregate->parameter) || aggregate->parameter > 1) {
        return error_set(error, "'%s' needs a percentile from 0 to 100, as in p95(a) or p99.9(a)",
                         intern(aggregate->call->source));
    }
    aggregate->column.type = PR_REAL;
    return coerce_type(&aggregate->argument, PR_REAL, error);
}

static PrValue percentile(const Aggregate *aggregate, void *state)
{
    Sample *sample = state;
    return pr_real(stats_quantile_in_place(sample->numbers, sample->count, aggregate->parameter));
}

static bool bind_sparkline(Aggregate *aggregate, PrError *error)
{
    aggregate->column = (PrColumn){.type = PR_TEXT};
    return coerce_type(&aggregate->argument, PR_REAL, error);
}

/* Each point is the mean of an equal share of the rows. */
static PrValue sparkline(const Aggregate *aggregate, void *state)
{
    (void)aggregate;
    const Sample *sample = state;
    double points[SPARKLINE_POINTS];
    size_t count = pr_sparkline_points(sample->numbers, sample->count, PR_SPARK_MEAN, points,
                                       PR_COUNT(points));
    return pr_text(pr_sparkline_cell(points, count));
}

/* The variant is the result's type. */
static bool bind_different(Aggregate *aggregate, PrError *error)
{
    (void)error;
    aggregate->column = (PrColumn){.type = (PrType)aggregate->type->variant};
    aggregate->seen.width = 2;
    return true;
}

static PrValue distinct(const Aggregate *aggregate, void *state)
{
    (void)aggregate;
    return pr_int((int64_t)((const Different *)state)->count);
}

static PrValue list(const Aggregate *aggregate, void *state)
{
    const Different *different = state;
    PrBuffer text = {0};
    for (size_t i = 0; i < different->count && i < MOST_LISTED; i++) {
        buffer_add(&text, i > 0 ? ", " : "");
        value_append_exact(&text, aggregate->argument->column.type, different->values[i],
                           aggregate->scope->zone);
    }
    if (different->count > MOST_LISTED) {
        buffer_add(&text, ", …");
    }
    return pr_text(different->count > 0 ? buffer_intern(&text) : NULL);
}

const AggregateType SAMPLE_AGGREGATES[] = {
    {"median", 1, 1, &SAMPLE_ACCUMULATOR, .bind = bind_percentile, .result = percentile},
    {"p95", 1, 1, &SAMPLE_ACCUMULATOR, .bind = bind_percentile, .result = percentile},
    {"percentile", 2, 2, &SAMPLE_ACCUMULATOR, .bind = bind_percentile, .result = percentile},
    {"sparkline", 1, 1, &SERIES, .bind = bind_sparkline, .result = sparkline},
    {"distinct", 1, 1, &DIFFERENT, .bind = bind_different, .result = distinct, .variant = PR_INT},
    {"list", 1, 1, &DIFFERENT, .bind = bind_different, .result = list, .variant = PR_TEXT},
    {0},
};
