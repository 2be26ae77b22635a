#include "report/blocks/check_hits.h"

#include "table/value.h"

bool hits_open(Hits *hits, const Options *options, const CheckKeys *keys, const Schema *schema,
               PrError *error)
{
    schema_add_all(&hits->schema, schema);
    hits->time_column = schema_time_column(schema);
    hits->weight_column = PR_NOT_FOUND;
    const char *weight = options_text(options, "weight");
    if (weight != NULL && !schema_require(schema, weight, &hits->weight_column, error)) {
        return error_locate(error, options_place(options, "weight"));
    }
    return entity_index_open(&hits->entities, keys, schema);
}

static void extend(Hit *hit, PrTime time)
{
    if (time != PR_NULL_INT) {
        hit->start = hit->start == PR_NULL_INT || time < hit->start ? time : hit->start;
        hit->end = time > hit->end ? time : hit->end;
    }
}

static void consider(Hits *hits, const Batch *batch, size_t row)
{
    double weight = 0;
    if (hits->weight_column != PR_NOT_FOUND) {
        PrType type = hits->schema.columns[hits->weight_column].type;
        weight = fmax(fabs(value_number(type, batch->columns[hits->weight_column][row])), 0);
    }
    size_t count = entity_index_count(&hits->entities);
    /* Past the limit there is still room for the worst. */
    bool may_add =
        count < MOST_HITS || (weight > hits->most_weight && count < (size_t)2 * MOST_HITS);
    size_t number = entity_index_number(&hits->entities, batch, row, may_add);
    if (number == PR_NOT_FOUND) {
        hits->rows_left_out++;
        return;
    }
    if (number == count) {
        hits->items = mem_append(hits->items, count, sizeof(Hit));
        hits->items[count] =
            (Hit){count, -1, arena_allocate(&hits->arena, hits->schema.count, sizeof(PrValue)),
                  PR_NULL_INT, PR_NULL_INT};
    }
    Hit *hit = &hits->items[number];
    for (size_t i = 0; weight > hit->weight && i < hits->schema.count; i++) {
        hit->values[i] = batch->columns[i][row];
    }
    hit->weight = fmax(hit->weight, weight);
    hits->most_weight = fmax(hits->most_weight, weight);
    if (hits->time_column != PR_NOT_FOUND) {
        extend(hit, batch->columns[hits->time_column][row].integer);
    }
}

void hits_push(Hits *hits, const Batch *batch)
{
    hits->rows += batch->rows;
    for (size_t row = 0; row < batch->rows; row++) {
        consider(hits, batch, row);
    }
}

static int compare_hits(const void *a, const void *b)
{
    const Hit *first = a;
    const Hit *second = b;
    if (first->weight != second->weight) {
        return first->weight > second->weight ? -1 : 1;
    }
    return (first->entity > second->entity) - (first->entity < second->entity);
}

size_t hits_rank(Hits *hits)
{
    size_t count = entity_index_count(&hits->entities);
    if (count > 0) {
        qsort(hits->items, count, sizeof(Hit), compare_hits);
    }
    return count;
}

void hits_release(Hits *hits)
{
    entity_index_release(&hits->entities);
    free(hits->items);
    schema_release(&hits->schema);
    arena_release(&hits->arena);
}
