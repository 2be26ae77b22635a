/* The aggregates that pick one row's value: min, max, first, last, oldest, newest, at_min and
 * at_max. */
#include "stages/aggregates/aggregate.h"
#include "table/value.h"

/* The variant is the sign of the comparison by which a rank wins. */
enum { LEAST = -1, GREATEST = 1 };

typedef struct Pick {
    PrValue rank;
    PrValue value;
    int64_t row; /* from 1; 0 while there is none */
} Pick;

static Pick pick_at(const Aggregate *aggregate, size_t row)
{
    return (Pick){aggregate->values[row], aggregate->second_values[row],
                  aggregate->first_row + (int64_t)row + 1};
}

static inline int compare_ranks(const Aggregate *aggregate, PrValue a, PrValue b)
{
    PrType type = aggregate->argument->column.type;
    int order = type == PR_REAL ? (a.real > b.real) - (a.real < b.real) : value_compare(type, a, b);
    return order * aggregate->type->variant;
}

static void merge_by_rank(Aggregate *aggregate, void *state, const void *from)
{
    Pick *pick = state;
    const Pick *other = from;
    int order = pick->row != 0 && other->row != 0
                    ? compare_ranks(aggregate, other->rank, pick->rank)
                    : (other->row != 0) - (pick->row != 0);
    if (order > 0 || (order == 0 && other->row < pick->row)) {
        *pick = *other;
    }
}

static void add_by_rank(Aggregate *aggregate, void *state, size_t row)
{
    Pick *pick = state;
    if (pick->row == 0 || compare_ranks(aggregate, aggregate->values[row], pick->rank) > 0) {
        *pick = pick_at(aggregate, row);
    }
}

static void merge_by_row(Aggregate *aggregate, void *state, const void *from)
{
    Pick *pick = state;
    const Pick *other = from;
    if (other->row != 0 &&
        (pick->row == 0 || (other->row - pick->row) * aggregate->type->variant > 0)) {
        *pick = *other;
    }
}

static void add_by_row(Aggregate *aggregate, void *state, size_t row)
{
    Pick pick = pick_at(aggregate, row);
    merge_by_row(aggregate, state, &pick);
}

/* A row without a time loses to any with one, and rows of one time go by their order. */
static void merge_by_time(Aggregate *aggregate, void *state, const void *from)
{
    Pick *pick = state;
    const Pick *other = from;
    PrTime time = other->rank.integer;
    if (pick->row == 0 || other->row == 0 || time == pick->rank.integer) {
        merge_by_row(aggregate, state, from);
    } else if (pick->rank.integer == PR_NULL_INT ||
               (time != PR_NULL_INT &&
                (time > pick->rank.integer) == (aggregate->type->variant == GREATEST))) {
        *pick = *other;
    }
}

static void add_by_time(Aggregate *aggregate, void *state, size_t row)
{
    Pick at = pick_at(aggregate, row);
    merge_by_time(aggregate, state, &(Pick){at.value, at.rank, at.row});
}

static const Accumulator BY_TIME = {sizeof(Pick), add_by_time, merge_by_time, NULL};
static const Accumulator BY_RANK = {sizeof(Pick), add_by_rank, merge_by_rank, NULL};
static const Accumulator BY_ROW = {sizeof(Pick), add_by_row, merge_by_row, NULL};

/* The rank becomes the argument, since it is the one that must not be null. */
static bool bind_at(Aggregate *aggregate, PrError *error)
{
    aggregate->second = aggregate->argument;
    aggregate->argument =
        expr_bind(aggregate->scope, aggregate->call->arguments[1], aggregate->input, error);
    return aggregate->argument != NULL;
}

/* Without a time column, the order of the rows is all there is to go by. */
static bool bind_time(Aggregate *aggregate, PrError *error)
{
    size_t time = clock_column(aggregate->input);
    if (time == PR_NOT_FOUND) {
        return true;
    }
    Syntax column = {.kind = SYNTAX_COLUMN, .name = aggregate->input->columns[time].name};
    aggregate->accumulator = &BY_TIME;
    aggregate->second = expr_bind(aggregate->scope, &column, aggregate->input, error);
    return aggregate->second != NULL;
}

static PrValue picked(const Aggregate *aggregate, void *state)
{
    const Pick *pick = state;
    return pick->row != 0 ? pick->value : pr_null(aggregate->column.type);
}

const AggregateType PICK_AGGREGATES[] = {
    {"min", 1, 1, &BY_RANK, .result = picked, .variant = LEAST},
    {"max", 1, 1, &BY_RANK, .result = picked, .variant = GREATEST},
    {"first", 1, 1, &BY_ROW, .result = picked, .variant = LEAST},
    {"last", 1, 1, &BY_ROW, .result = picked, .variant = GREATEST},
    {"oldest", 1, 1, &BY_ROW, .bind = bind_time, .result = picked, .variant = LEAST},
    {"newest", 1, 1, &BY_ROW, .bind = bind_time, .result = picked, .variant = GREATEST},
    {"at_min", 2, 2, &BY_RANK, .bind = bind_at, .result = picked, .variant = LEAST},
    {"at_max", 2, 2, &BY_RANK, .bind = bind_at, .result = picked, .variant = GREATEST},
    {0},
};
