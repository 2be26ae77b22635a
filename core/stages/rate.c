/* rate = name: counter, ... [by KEYS] */
#include "base/intern.h"
#include "stages/clock.h"
#include "stages/derivation.h"
#include "stages/expr/coerce.h"
#include "stages/groups.h"
#include "table/unit.h"

typedef struct Reading {
    PrValue value;
    PrTime time;
    bool is_taken;
    size_t series;
} Reading;

typedef struct Counter {
    const struct Rate *rate;
    Clock clock;
    Reading *last; /* by group */
    size_t capacity;
} Counter;

typedef struct Rate {
    Stage stage;
    Terms terms;
    Groups groups;
    Counter *counters;
    Derivation derivation;
    const Batch *batch; /* the current one */
} Rate;

static bool parse(Stage *stage, Reader *reader)
{
    Rate *rate = (Rate *)stage;
    bool ok = terms_parse_plain(reader, &rate->terms) && stage_parse_keys(stage, reader);
    rate->counters = arena_allocate(reader->arena, rate->terms.count, sizeof *rate->counters);
    return ok;
}

/* Whole numbers are subtracted first, since counters outgrow a double's precision. */
static double increase(PrType type, PrValue from, PrValue to)
{
    if (type == PR_REAL) {
        return to.real >= from.real ? to.real - from.real : to.real;
    }
    return to.integer >= from.integer ? (double)((uint64_t)to.integer - (uint64_t)from.integer)
                                      : (double)to.integer;
}

/* A reading at the time of the last one is passed over, so its increase counts towards the next. */
static double take_reading(Counter *counter, PrType type, Reading *last, Reading reading)
{
    if (reading.time == PR_NULL_INT || pr_is_null(type, reading.value)) {
        return (double)NAN;
    }
    counter->clock.handovers += last->is_taken && last->series != reading.series;
    double seconds = last->is_taken ? clock_step(&counter->clock, last->time, reading.time) : -1;
    double rate = seconds > 0 ? increase(type, last->value, reading.value) / seconds : (double)NAN;
    if (seconds != 0) {
        *last = reading;
    }
    last->series = reading.series;
    return rate;
}

static void compute_rates(Expr *call, const PrValue *const *arguments, size_t rows)
{
    Counter *counter = call->state;
    const Rate *rate = counter->rate;
    PrType type = call->arguments[0]->column.type;
    counter->last =
        mem_reserve(counter->last, &counter->capacity, rate->groups.set.count, sizeof(Reading));
    const PrValue *times = rate->batch->columns[counter->clock.column];
    for (size_t row = 0; row < rows; row++) {
        size_t group = rate->groups.numbers[row];
        Reading reading = {arguments[0][row], times[row].integer, true,
                           clock_series(&counter->clock, group, rate->batch, row)};
        Reading *last = &counter->last[group];
        call->values[row].real = take_reading(counter, type, last, reading);
    }
}

static bool bind_counter(Rate *rate, const Term *term, Counter *counter, PrError *error)
{
    Stage *stage = &rate->stage;
    counter->rate = rate;
    Expr *value = expr_bind(stage->scope, term->syntax, &rate->derivation.schema, error);
    if (value == NULL || !coerce_number(&value, error) ||
        !clock_bind(&counter->clock, stage->input, "rate", error)) {
        return false;
    }
    if (value->kind == EXPR_CONSTANT) {
        return error_set(error, "'%s' is a constant, not a counter", expr_text(value));
    }
    const char *counted = expr_column(value, NULL).unit;
    const char *unit = intern_format("%s/s", counted != NULL ? counted : "");
    UnitFamily family = unit_meaning(counted).family;
    if (family == UNIT_ENERGY || family == UNIT_DURATION) {
        unit = family == UNIT_ENERGY ? "W" : "ratio";
        coerce_base_unit(&value, error);
    }
    Expr *rates = expr_apply(value, PR_REAL, compute_rates, counter);
    rates->column =
        (PrColumn){.type = PR_REAL, .unit = intern_string(unit), .better = value->column.better};
    rates->is_rescaled = false;
    const char *name = term->is_named ? term->name : intern_format("%s_rate", term->name);
    derivation_add(&rate->derivation, name, rates);
    return true;
}

static bool bind(Stage *stage, PrError *error)
{
    Rate *rate = (Rate *)stage;
    schema_add_all(&rate->derivation.schema, stage->input);
    bool ok = groups_bind(&rate->groups, stage->scope, stage->keys, stage->input, error);
    for (size_t i = 0; ok && i < rate->terms.count; i++) {
        ok = bind_counter(rate, &rate->terms.items[i], &rate->counters[i], error);
    }
    schema_add_all(&stage->output, &rate->derivation.schema);
    return ok;
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Rate *rate = (Rate *)stage;
    if (!groups_assign(&rate->groups, batch, error)) {
        return false;
    }
    rate->batch = batch;
    Batch derived = derivation_apply(&rate->derivation, batch);
    return stage_emit(stage, &derived, error);
}

static bool finish(Stage *stage, PrError *error)
{
    const Rate *rate = (Rate *)stage;
    bool ok = true;
    for (size_t i = 0; ok && i < rate->terms.count; i++) {
        ok = clock_check_series(&rate->counters[i].clock, stage, error);
    }
    return ok;
}

static void release(Stage *stage)
{
    Rate *rate = (Rate *)stage;
    for (size_t i = 0; i < rate->terms.count; i++) {
        free(rate->counters[i].last);
        clock_release(&rate->counters[i].clock);
    }
    groups_release(&rate->groups);
    derivation_release(&rate->derivation);
}

const StageType RATE_STAGE = {
    .key = "rate",
    .size = sizeof(Rate),
    .group_use = GROUP_SHARED,
    .parse = parse,
    .bind = bind,
    .push = push,
    .finish = finish,
    .release = release,
};
