/* The functions that gather many rows into one value. Each family's file has a table of them. */
#ifndef STAGES_AGGREGATES_AGGREGATE_H
#define STAGES_AGGREGATES_AGGREGATE_H

#include "stages/clock.h"
#include "stages/keyset.h"

typedef struct Aggregate Aggregate;

/* How a state gathers rows. An empty state is all zeros. */
typedef struct Accumulator {
    size_t size;
    /* Takes a row of the current batch, whose value is not null. */
    void (*add)(Aggregate *aggregate, void *state, size_t row);
    /* Adds what `from` has gathered. NULL if that would mean nothing. */
    void (*merge)(Aggregate *aggregate, void *state, const void *from);
    /* NULL unless the state owns memory. */
    void (*release)(void *state);
} Accumulator;

typedef struct AggregateType {
    const char *name; /* NULL ends a table */
    size_t least;     /* arguments */
    size_t most;
    const Accumulator *accumulator;
    /* Checks the arguments, and corrects the column, which starts as that of the first. */
    bool (*bind)(Aggregate *aggregate, PrError *error);
    PrValue (*result)(const Aggregate *aggregate, void *state);
    int variant; /* which of the functions that share this code it is */
} AggregateType;

struct Aggregate {
    const AggregateType *type;
    const Accumulator *accumulator;
    const Syntax *call;
    Scope *scope;
    const Schema *input;
    PrColumn column;
    Expr *argument;
    Expr *second;     /* NULL unless it has a second value for each row */
    double parameter; /* a percentile's fraction; an integral's longest gap */
    Clock clock;
    Clock device_clock;       /* counts the steps within each of `clock`'s series */
    struct AreaPoint *points; /* the last of each of the clock's series */
    size_t point_capacity;
    size_t area_count;
    KeySet seen;

    /* The current batch. */
    const Batch *batch;
    const PrValue *values;
    const PrValue *second_values;
    int64_t first_row; /* how many rows came before it */
    size_t rows;
};

extern const AggregateType SUM_AGGREGATES[];
extern const AggregateType PICK_AGGREGATES[];
extern const AggregateType SAMPLE_AGGREGATES[];
extern const AggregateType AREA_AGGREGATES[];

/* The accumulator of the percentiles. */
extern const Accumulator SAMPLE_ACCUMULATOR;

bool aggregate_is_call(const Syntax *syntax);
bool aggregate_needs_times(const Syntax *call);
/* For a call that is an aggregate, or no known function at all. */
bool aggregate_check(const Syntax *call, PrError *error);

/* `aggregate` starts from zeros, and `call` has passed aggregate_check. */
bool aggregate_bind(Aggregate *aggregate, Scope *scope, const Syntax *call, const Schema *input,
                    PrError *error);
/* Whether it does arithmetic on its values, or ranks them, so that they must share a unit. */
bool aggregate_combines_values(const Aggregate *aggregate);
/* The clock whose steps its results rest on, once it has had all rows. */
const Clock *aggregate_clock(const Aggregate *aggregate);
/* Makes this the current batch. */
void aggregate_load(Aggregate *aggregate, const Batch *batch);
void aggregate_release(Aggregate *aggregate);

#endif
