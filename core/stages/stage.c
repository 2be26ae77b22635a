#include "stages/stage.h"

#include "text/log.h"

/* Gives a failure the place of the first stage to see it. An expression's fault fails the stage
 * that evaluated it. */
static bool settle(const Stage *stage, bool ok, PrError *error)
{
    Scope *scope = stage->scope;
    if ((ok && !scope->has_failed) || scope->is_error_placed) {
        return ok;
    }
    if (scope->has_failed) {
        *error = scope->fault;
    }
    scope->is_error_placed = true;
    return error_locate(error, stage->place);
}

bool stage_parse_keys(Stage *stage, Reader *reader)
{
    if (!reader_accept(reader, "by")) {
        return true;
    }
    stage->keys = (Terms){0};
    return terms_parse_plain(reader, &stage->keys);
}

bool stage_bind(Stage *stage, const Schema *input, PrError *error)
{
    stage->input = input;
    if (stage->type->bind == NULL) {
        schema_add_all(&stage->output, input);
    } else if (!settle(stage, stage->type->bind(stage, error), error)) {
        return false;
    }
    return stage->type->binds_late || stage_open(stage, error);
}

bool stage_open(Stage *stage, PrError *error)
{
    size_t count = stage->output.count;
    if (count > SCHEMA_MAX_COLUMNS) {
        error_set(error, "this gives %zu columns, over the limit of %d", count, SCHEMA_MAX_COLUMNS);
        return settle(stage, false, error);
    }
    stage->is_open = true;
    stage->row = arena_allocate(&stage->scope->arena, count, sizeof *stage->row);
    stage->columns = arena_allocate(&stage->scope->arena, count, sizeof(PrValue *));
    stage->pending = table_create(&stage->output);
    return stage->next == NULL || stage_bind(stage->next, &stage->output, error);
}

bool stage_push(Stage *stage, const Batch *batch, PrError *error)
{
    stage->rows_offered += batch->rows;
    return batch->rows == 0 || settle(stage, stage->type->push(stage, batch, error), error);
}

bool stage_emit(Stage *stage, const Batch *batch, PrError *error)
{
    return settle(stage, true, error) && stage_push(stage->next, batch, error);
}

static bool flush(Stage *stage, PrError *error)
{
    Batch batch = {(const PrValue *const *)stage->pending->columns, stage->pending->rows};
    table_clear(stage->pending);
    return batch.rows == 0 || stage_emit(stage, &batch, error);
}

bool stage_put_row(Stage *stage, PrError *error)
{
    table_append_row(stage->pending, stage->row);
    return stage->pending->rows < BATCH_ROWS || flush(stage, error);
}

bool stage_emit_chosen(Stage *stage, const Batch *batch, const uint16_t *chosen, size_t count,
                       PrError *error)
{
    if (count == 0 || chosen[count - 1] == count - 1) {
        return stage_emit(stage, &(Batch){batch->columns, count}, error);
    }
    Table *kept = stage->pending;
    if (kept->capacity < count) {
        table_append(kept, batch); /* for the room */
    }
    for (size_t i = 0; i < kept->schema.count; i++) {
        for (size_t row = 0; row < count; row++) {
            kept->columns[i][row] = batch->columns[i][chosen[row]];
        }
    }
    kept->rows = count;
    return flush(stage, error);
}

bool stage_finish(Stage *stage, PrError *error)
{
    bool ok = stage->type->finish == NULL || stage->type->finish(stage, error);
    return settle(stage, ok, error) && flush(stage, error);
}

void stage_release(Stage *stage)
{
    if (stage->type->release != NULL) {
        stage->type->release(stage);
    }
    table_destroy(stage->pending);
    schema_release(&stage->output);
}

bool stage_add_column(Stage *stage, PrColumn column, PrError *error)
{
    if (schema_find(&stage->output, column.name) != PR_NOT_FOUND) {
        return error_set(error, "two columns would be called '%s'; rename one", column.name);
    }
    schema_add(&stage->output, &column);
    return true;
}

void stage_warn(const Stage *stage, const char *message)
{
    PrError warning;
    error_at(&warning, stage->place, "%s", message);
    log_line(LOG_WARNING, "%s", warning.message);
}
