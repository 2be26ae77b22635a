#include "stages/groups.h"

#include "base/buffer.h"
#include "base/error.h"
#include "table/value.h"

bool groups_bind(Groups *groups, Scope *scope, Terms keys, const Schema *input, PrError *error)
{
    groups->keys = arena_allocate(&scope->arena, keys.count, sizeof(Expr *));
    groups->tuples = mem_allocate(keys.count * BATCH_ROWS + 1, sizeof *groups->tuples);
    groups->set.width = keys.count;
    for (size_t i = 0; i < keys.count; i++) {
        groups->keys[i] = expr_bind(scope, keys.items[i].syntax, input, error);
        if (groups->keys[i] == NULL) {
            return false;
        }
        PrColumn column = term_column(groups->keys[i], keys.items[i].name);
        column.role = column.role == PR_ROLE_TIME ? PR_ROLE_TIME : PR_ROLE_KEY;
        schema_add(&groups->schema, &column);
    }
    if (keys.count == 0) {
        keyset_add(&groups->set, groups->tuples);
    }
    return true;
}

const PrValue *groups_tuples(Groups *groups, const Batch *batch)
{
    size_t width = groups->set.width;
    size_t rows = batch->rows;
    for (size_t i = 0; i < width; i++) {
        const PrValue *values = expr_evaluate(groups->keys[i], batch);
        PrType type = groups->keys[i]->column.type;
        PrValue *cells = groups->tuples + i;
        for (size_t row = 0; row < rows; row++) {
            cells[row * width] = keyset_cell(type, values[row]);
        }
    }
    return groups->tuples;
}

bool groups_assign(Groups *groups, const Batch *batch, PrError *error)
{
    size_t width = groups->set.width;
    const PrValue *tuples = groups_tuples(groups, batch);
    for (size_t row = 0; width > 0 && row < batch->rows; row++) {
        groups->numbers[row] = keyset_add(&groups->set, tuples + row * width);
    }
    return groups->set.count <= GROUPS_MAX ||
           error_set(error, "a line is limited to %d groups; use fewer keys, or a wider bucket",
                     GROUPS_MAX);
}

const char *groups_describe(const Groups *groups, const PrValue *tuple, size_t width)
{
    PrBuffer text = {0};
    for (size_t i = 0; i < width; i++) {
        const PrColumn *column = &groups->schema.columns[i];
        buffer_format(&text, "%s%s ", i == 0 ? " for " : ", ", column->name);
        value_append_exact(&text, groups->keys[i]->column.type, tuple[i],
                           groups->keys[i]->scope->zone);
        buffer_add(&text, pr_is_null(groups->keys[i]->column.type, tuple[i]) ? "null" : "");
    }
    return buffer_intern(&text);
}

void groups_release(Groups *groups)
{
    schema_release(&groups->schema);
    keyset_release(&groups->set);
    free(groups->tuples);
}
