/* rolling = name: mean(a), ... over 5min [by KEYS] */
#include "number/scan.h"
#include "stages/aggregates/trail.h"
#include "stages/formulas.h"
#include "stages/groups.h"
#include "time/scan.h"

/* Where a row lies in its group: its time, or its number. */
typedef struct Position {
    int64_t at; /* PR_NULL_INT for a row without a time */
    bool is_set;
    bool starts_afresh;
} Position;

/* One for each aggregate. */
typedef struct Statistic {
    Trail *trails; /* by group */
    size_t capacity;
    void *scratch;
    PrValue results[BATCH_ROWS];
} Statistic;

typedef struct Rolling {
    Stage stage;
    Formulas formulas;
    bool is_by_time;
    int64_t length; /* in rows or nanoseconds */
    Clock clock;
    Groups groups;
    Position *last; /* by group */
    size_t capacity;
    Position positions[BATCH_ROWS];
    Statistic *statistics;
    const PrValue **columns; /* the input's, then the statistics */
} Rolling;

static bool parse_window(Rolling *rolling, Reader *reader)
{
    if (scan_integer(reader->token.text, &rolling->length) && rolling->length > 0) {
        reader_advance(reader);
        reader_accept(reader, "rows");
        return true;
    }
    double seconds = 0;
    double number = 0;
    if (scan_number(reader->token.text, &number) || !scan_duration(reader->token.text, &seconds) ||
        seconds * PR_SECOND < 1 || seconds * PR_SECOND >= (double)INT64_MAX) {
        return reader_expected(reader, "a number of rows, or a duration such as 5min");
    }
    reader_advance(reader);
    rolling->is_by_time = true;
    rolling->length = llround(seconds * PR_SECOND);
    return true;
}

static bool parse(Stage *stage, Reader *reader)
{
    Rolling *rolling = (Rolling *)stage;
    Formulas *formulas = &rolling->formulas;
    bool ok = terms_parse(reader, &formulas->terms) && reader_expect(reader, "over") &&
              parse_window(rolling, reader) && stage_parse_keys(stage, reader) &&
              formulas_split(formulas, reader->arena, reader->error);
    rolling->statistics = arena_allocate(reader->arena, formulas->calls.count, sizeof(Statistic));
    return ok && (formulas->calls.count > 0 ||
                  error_set(reader->error, "rolling needs a statistic such as mean(a)"));
}

static bool is_statistic(const Rolling *rolling, size_t column)
{
    size_t first = rolling->stage.input->count;
    return column >= first && column < first + rolling->formulas.calls.count;
}

static bool bind(Stage *stage, PrError *error)
{
    Rolling *rolling = (Rolling *)stage;
    Formulas *formulas = &rolling->formulas;
    PrArena *arena = &stage->scope->arena;
    if (!groups_bind(&rolling->groups, stage->scope, stage->keys, stage->input, error) ||
        !formulas_bind(formulas, stage->scope, stage->input, stage->input, error) ||
        (rolling->is_by_time &&
         !clock_bind(&rolling->clock, stage->input, "a window of time", error))) {
        return false;
    }
    for (size_t i = 0; i < formulas->calls.count; i++) {
        const Aggregate *aggregate = &formulas->aggregates[i];
        if (!trail_suits(aggregate)) {
            return error_set(error, "%s() does not work over a rolling window",
                             aggregate->call->name);
        }
        rolling->statistics[i].scratch = arena_allocate(arena, 1, aggregate->accumulator->size);
    }
    const Schema *results = &formulas->results.schema;
    rolling->columns = arena_allocate(arena, results->count, sizeof(PrValue *));
    for (size_t i = 0; i < results->count; i++) {
        if (!is_statistic(rolling, i)) {
            schema_add(&stage->output, &results->columns[i]);
        }
    }
    return true;
}

static void find_positions(Rolling *rolling, const Batch *batch)
{
    rolling->last =
        mem_reserve(rolling->last, &rolling->capacity, rolling->groups.set.count, sizeof(Position));
    for (size_t row = 0; row < batch->rows; row++) {
        Position *last = &rolling->last[rolling->groups.numbers[row]];
        int64_t at =
            rolling->is_by_time ? batch->columns[rolling->clock.column][row].integer : last->at + 1;
        Position position = {.at = at, .is_set = at != PR_NULL_INT};
        if (position.is_set) {
            position.starts_afresh = last->is_set && clock_step(&rolling->clock, last->at, at) < 0;
            *last = position;
        }
        rolling->positions[row] = position;
    }
}

static void roll(Rolling *rolling, Statistic *statistic, Aggregate *aggregate, const Batch *batch)
{
    aggregate_load(aggregate, batch);
    statistic->trails = mem_reserve(statistic->trails, &statistic->capacity,
                                    rolling->groups.set.count, sizeof(Trail));
    for (size_t row = 0; row < batch->rows; row++) {
        Trail *trail = &statistic->trails[rolling->groups.numbers[row]];
        Position position = rolling->positions[row];
        if (!position.is_set) {
            statistic->results[row] = pr_null(aggregate->column.type);
            continue;
        }
        int64_t far_end = INT64_MAX;
        if (position.starts_afresh ||
            !__builtin_sub_overflow(position.at, rolling->length, &far_end)) {
            trail_drop(trail, aggregate, far_end);
        }
        if (!pr_is_null(aggregate->argument->column.type, aggregate->values[row])) {
            trail_add(trail, aggregate, row, position.at);
        }
        statistic->results[row] = trail_result(trail, aggregate, statistic->scratch);
    }
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Rolling *rolling = (Rolling *)stage;
    Formulas *formulas = &rolling->formulas;
    if (!groups_assign(&rolling->groups, batch, error)) {
        return false;
    }
    find_positions(rolling, batch);
    memcpy(rolling->columns, batch->columns, stage->input->count * sizeof(PrValue *));
    for (size_t i = 0; i < formulas->calls.count; i++) {
        roll(rolling, &rolling->statistics[i], &formulas->aggregates[i], batch);
        rolling->columns[stage->input->count + i] = rolling->statistics[i].results;
    }
    Batch results = derivation_apply(&formulas->results, &(Batch){rolling->columns, batch->rows});
    const PrValue **column = stage->columns;
    for (size_t i = 0; i < formulas->results.schema.count; i++) {
        if (!is_statistic(rolling, i)) {
            *column++ = results.columns[i];
        }
    }
    return stage_emit(stage, &(Batch){stage->columns, batch->rows}, error);
}

static bool finish(Stage *stage, PrError *error)
{
    return clock_check_order(&((Rolling *)stage)->clock, stage, error);
}

static void release(Stage *stage)
{
    Rolling *rolling = (Rolling *)stage;
    for (size_t i = 0; i < rolling->formulas.calls.count; i++) {
        Statistic *statistic = &rolling->statistics[i];
        for (size_t group = 0; group < statistic->capacity; group++) {
            trail_release(&statistic->trails[group]);
        }
        free(statistic->trails);
    }
    free(rolling->last);
    groups_release(&rolling->groups);
    formulas_release(&rolling->formulas);
}

const StageType ROLLING_STAGE = {
    .key = "rolling",
    .size = sizeof(Rolling),
    .group_use = GROUP_SHARED,
    .parse = parse,
    .bind = bind,
    .push = push,
    .finish = finish,
    .release = release,
};
