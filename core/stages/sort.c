/* sort = a, b desc, EXPRESSION
 *
 * Above a plain `limit` it holds little more than the rows that can still make it. */
#include "base/intern.h"
#include "stages/derivation.h"
#include "stages/order.h"
#include "stages/stage.h"

typedef struct Sort {
    Stage stage;
    Terms terms;
    OrderKey *keys;
    Derivation derivation; /* adds the keys that are not columns */
    Table *held;
    bool is_pruned; /* the first rows held are in order, and enough for the limit */
} Sort;

static bool parse(Stage *stage, Reader *reader)
{
    Sort *sort = (Sort *)stage;
    do {
        Term term;
        if (!term_parse_plain(reader, &term)) {
            return false;
        }
        size_t index = sort->terms.count;
        terms_add(&sort->terms, reader->arena, term);
        sort->keys = arena_append(reader->arena, sort->keys, index, sizeof *sort->keys);
        sort->keys[index].is_descending =
            !reader_accept(reader, "asc") && reader_accept(reader, "desc");
    } while (reader_accept(reader, ","));
    return true;
}

static bool bind(Stage *stage, PrError *error)
{
    Sort *sort = (Sort *)stage;
    schema_add_all(&stage->output, stage->input);
    schema_add_all(&sort->derivation.schema, stage->input);
    for (size_t i = 0; i < sort->terms.count; i++) {
        Expr *expr = expr_bind(stage->scope, sort->terms.items[i].syntax, stage->input, error);
        if (expr == NULL) {
            return false;
        }
        sort->keys[i].column = expr->index;
        if (expr->kind != EXPR_COLUMN) {
            const char *name = intern_format("(sort key %zu)", i);
            derivation_add(&sort->derivation, name, expr);
            sort->keys[i].column = schema_find(&sort->derivation.schema, name);
        }
    }
    sort->held = table_create(&sort->derivation.schema);
    return true;
}

static void prune(Sort *sort, size_t wanted)
{
    Table *held = sort->held;
    size_t *order = order_rows(held, sort->keys, sort->terms.count);
    PrValue *kept = mem_allocate(wanted, sizeof *kept);
    for (size_t i = 0; i < held->schema.count; i++) {
        for (size_t row = 0; row < wanted; row++) {
            kept[row] = held->columns[i][order[row]];
        }
        memcpy(held->columns[i], kept, wanted * sizeof *kept);
    }
    held->rows = wanted;
    sort->is_pruned = true;
    free(kept);
    free(order);
}

/* Whether any row of the batch comes before the one held at `last`. */
static bool has_contender(const Sort *sort, const Batch *batch, size_t last)
{
    for (size_t row = 0; row < batch->rows; row++) {
        int order = 0;
        for (size_t i = 0; order == 0 && i < sort->terms.count; i++) {
            size_t column = sort->keys[i].column;
            order =
                order_compare(sort->held->schema.columns[column].type, sort->keys[i].is_descending,
                              batch->columns[column][row], sort->held->columns[column][last]);
        }
        if (order < 0) {
            return true;
        }
    }
    return false;
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    (void)error;
    Sort *sort = (Sort *)stage;
    size_t wanted = stage->next->most_rows;
    Batch keyed = derivation_apply(&sort->derivation, batch);
    if (!sort->is_pruned || has_contender(sort, &keyed, wanted - 1)) {
        table_append(sort->held, &keyed);
    }
    if (wanted > 0 && sort->held->rows / 2 > wanted) {
        prune(sort, wanted);
    }
    return true;
}

static bool finish(Stage *stage, PrError *error)
{
    Sort *sort = (Sort *)stage;
    const Table *held = sort->held;
    size_t *order = order_rows(held, sort->keys, sort->terms.count);
    stage->next->rows_offered = stage->rows_offered - held->rows;
    bool ok = true;
    for (size_t row = 0; ok && row < held->rows; row++) {
        for (size_t i = 0; i < stage->output.count; i++) {
            stage->row[i] = held->columns[i][order[row]];
        }
        ok = stage_put_row(stage, error);
    }
    free(order);
    table_destroy(sort->held);
    sort->held = NULL;
    return ok;
}

static void release(Stage *stage)
{
    Sort *sort = (Sort *)stage;
    derivation_release(&sort->derivation);
    table_destroy(sort->held);
}

const StageType SORT_STAGE = {
    .key = "sort",
    .size = sizeof(Sort),
    .parse = parse,
    .bind = bind,
    .push = push,
    .finish = finish,
    .release = release,
};
