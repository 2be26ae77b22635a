#include "stages/summary.h"

#include "base/intern.h"

static size_t aggregate_count(const Summary *summary)
{
    return summary->formulas.calls.count;
}

static size_t find_owner(const Aggregate *aggregates, size_t index)
{
    const Aggregate *own = &aggregates[index];
    for (size_t i = 0; own->accumulator == &SAMPLE_ACCUMULATOR && i < index; i++) {
        if (aggregates[i].accumulator == own->accumulator &&
            intern(aggregates[i].argument->source) == intern(own->argument->source)) {
            return i;
        }
    }
    return index;
}

static void *state_of(const Summary *summary, size_t aggregate, size_t group)
{
    size_t owner = summary->states[aggregate].owner;
    return summary->states[owner].bytes +
           group * summary->formulas.aggregates[owner].accumulator->size;
}

static void make_states(Summary *summary)
{
    for (size_t i = 0; i < aggregate_count(summary); i++) {
        States *states = &summary->states[i];
        if (states->owner == i) {
            states->bytes = mem_reserve(states->bytes, &states->capacity, summary->groups.set.count,
                                        summary->formulas.aggregates[i].accumulator->size);
        }
    }
}

bool summary_bind(Summary *summary, const Stage *stage, Terms keys, PrError *error)
{
    Formulas *formulas = &summary->formulas;
    if (!groups_bind(&summary->groups, stage->scope, keys, stage->input, error) ||
        !formulas_bind(formulas, stage->scope, stage->input, &summary->groups.schema, error)) {
        return false;
    }
    schema_add_all(&summary->schema, &summary->groups.schema);
    for (size_t i = 0; i < formulas->terms.count; i++) {
        schema_add(&summary->schema,
                   &formulas->results.schema.columns[formulas_column(formulas, i)]);
    }
    summary->states = mem_allocate(aggregate_count(summary), sizeof *summary->states);
    for (size_t i = 0; i < aggregate_count(summary); i++) {
        summary->states[i].owner = find_owner(formulas->aggregates, i);
        summary->states[i].guard = unit_guard_for(&formulas->aggregates[i]);
    }
    make_states(summary);
    return true;
}

static void gather(Aggregate *aggregate, char *states, const uint32_t *groups, const Batch *batch)
{
    aggregate_load(aggregate, batch);
    const Accumulator accumulator = *aggregate->accumulator;
    const PrValue *values = aggregate->values;
    PrType type = aggregate->argument->column.type;
    size_t rows = batch->rows;
    for (size_t row = 0; row < rows; row++) {
        if (!pr_is_null(type, values[row])) {
            accumulator.add(aggregate, states + groups[row] * accumulator.size, row);
        }
    }
}

bool summary_push(Summary *summary, const Batch *batch, PrError *error)
{
    if (!groups_assign(&summary->groups, batch, error)) {
        return false;
    }
    make_states(summary);
    for (size_t i = 0; i < aggregate_count(summary); i++) {
        if (summary->states[i].owner == i) {
            gather(&summary->formulas.aggregates[i], summary->states[i].bytes,
                   summary->groups.numbers, batch);
        }
        if (!unit_guard_check(&summary->states[i].guard, &summary->groups, batch, error)) {
            return false;
        }
    }
    return true;
}

void summary_merge(Summary *summary, size_t from, const PrValue *keys)
{
    size_t into = keyset_add(&summary->groups.set, keys);
    make_states(summary);
    for (size_t i = 0; i < aggregate_count(summary); i++) {
        Aggregate *aggregate = &summary->formulas.aggregates[i];
        if (summary->states[i].owner == i && aggregate->accumulator->merge != NULL) {
            aggregate->accumulator->merge(aggregate, state_of(summary, i, into),
                                          state_of(summary, i, from));
        }
    }
}

/* Fills `row` with the group's keys and aggregates. */
static void read_group(const Summary *summary, size_t group, PrValue *row)
{
    size_t width = summary->groups.set.width;
    memcpy(row, keyset_tuple(&summary->groups.set, group), width * sizeof *row);
    for (size_t i = 0; i < aggregate_count(summary); i++) {
        const Aggregate *aggregate = &summary->formulas.aggregates[i];
        row[width + i] = aggregate->type->result(aggregate, state_of(summary, i, group));
    }
}

static bool push_results(Summary *summary, const Table *gathered, Sink sink, PrError *error)
{
    size_t width = summary->groups.set.width;
    Batch batch = {(const PrValue *const *)gathered->columns, gathered->rows};
    Batch results = derivation_apply(&summary->formulas.results, &batch);
    const PrValue **columns = mem_allocate(summary->schema.count, sizeof(PrValue *));
    for (size_t i = 0; i < summary->schema.count; i++) {
        columns[i] =
            results.columns[i < width ? i : summary->formulas.results.steps[i - width].column];
    }
    bool ok = sink.push(sink.context, &(Batch){columns, batch.rows}, error);
    free(columns);
    return ok;
}

bool summary_check(const Summary *summary, const Stage *stage, PrError *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < aggregate_count(summary); i++) {
        ok = clock_check_series(aggregate_clock(&summary->formulas.aggregates[i]), stage, error);
    }
    return ok;
}

bool summary_replay(Summary *summary, size_t first, Sink sink, PrError *error)
{
    bool ok = true;
    size_t count = summary->groups.set.count;
    Schema schema = {summary->formulas.results.schema.columns,
                     summary->groups.set.width + aggregate_count(summary)};
    Table *gathered = table_create(&schema);
    PrValue *row = mem_allocate(schema.count, sizeof *row);
    for (size_t group = first; ok && group < count; group++) {
        read_group(summary, group, row);
        table_append_row(gathered, row);
        if (gathered->rows == BATCH_ROWS || group + 1 == count) {
            ok = push_results(summary, gathered, sink, error);
            table_clear(gathered);
        }
    }
    free(row);
    table_destroy(gathered);
    return ok;
}

Table *summary_table(Summary *summary, size_t first)
{
    Table *table = table_create(&summary->schema);
    summary_replay(summary, first, table_sink(table), NULL);
    return table;
}

void summary_release(Summary *summary)
{
    for (size_t i = 0; summary->states != NULL && i < aggregate_count(summary); i++) {
        const Accumulator *accumulator = summary->formulas.aggregates[i].accumulator;
        States *states = &summary->states[i];
        for (size_t group = 0; accumulator->release != NULL && group < states->capacity; group++) {
            accumulator->release(states->bytes + group * accumulator->size);
        }
        free(states->bytes);
        unit_guard_release(&states->guard);
    }
    free(summary->states);
    schema_release(&summary->schema);
    groups_release(&summary->groups);
    formulas_release(&summary->formulas);
}
