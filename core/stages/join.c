/* join = [inner] TABLE on a, b == other_b */
#include "base/intern.h"
#include "stages/lookup.h"
#include "stages/stage.h"

typedef struct Join {
    Stage stage;
    bool is_inner;
    Terms own_keys;
    Terms other_keys;
    Lookup lookup;
    size_t *added; /* the other table's columns, but for its keys */
    size_t added_count;
} Join;

static bool parse_pair(Join *join, Reader *reader)
{
    const char *name = NULL;
    if (!reader_name(reader, &name)) {
        return false;
    }
    terms_add_column(&join->own_keys, reader->arena, name);
    bool has_other = reader_accept(reader, "==") || reader_accept(reader, "=");
    if (has_other && !reader_name(reader, &name)) {
        return false;
    }
    terms_add_column(&join->other_keys, reader->arena, name);
    return true;
}

static bool parse(Stage *stage, Reader *reader)
{
    Join *join = (Join *)stage;
    stage->needs_side = true;
    join->is_inner = reader_accept(reader, "inner");
    if (!reader_phrase(reader, "a table's name", &stage->side_name) ||
        !reader_expect(reader, "on")) {
        return false;
    }
    do {
        if (!parse_pair(join, reader)) {
            return false;
        }
    } while (reader_accept(reader, ",") || reader_accept(reader, "and"));
    return true;
}

static bool add_column(Join *join, size_t index, PrError *error)
{
    Stage *stage = &join->stage;
    PrColumn column = stage->side->schema.columns[index];
    if (schema_find(stage->input, column.name) != PR_NOT_FOUND) {
        const char *dot = strrchr(stage->side_name, '.');
        column.name = intern_format("%s_%s", dot != NULL ? dot + 1 : stage->side_name, column.name);
        column.label = NULL;
    }
    /* What is looked up describes a row, and neither identifies nor dates it. */
    column.role = PR_ROLE_VALUE;
    join->added[join->added_count++] = index;
    return stage_add_column(stage, column, error);
}

static bool bind(Stage *stage, PrError *error)
{
    Join *join = (Join *)stage;
    const Schema *other = &stage->side->schema;
    schema_add_all(&stage->output, stage->input);
    join->added = arena_allocate(&stage->scope->arena, other->count, sizeof *join->added);
    bool ok = lookup_bind(&join->lookup, stage->scope, join->own_keys, stage->input,
                          join->other_keys, other, error) &&
              lookup_load(&join->lookup, stage->side, error);
    for (size_t i = 0; ok && i < other->count; i++) {
        ok = terms_have(join->other_keys, other->columns[i].name) || add_column(join, i, error);
    }
    return ok;
}

static size_t first_match(const Join *join, const PrValue *keys)
{
    for (size_t i = 0; i < join->own_keys.count; i++) {
        if (pr_is_null(join->lookup.own.keys[i]->column.type, keys[i])) {
            return PR_NOT_FOUND;
        }
    }
    return lookup_first(&join->lookup, keys);
}

/* `match` may be PR_NOT_FOUND. */
static bool put_match(Join *join, size_t match, PrError *error)
{
    Stage *stage = &join->stage;
    for (size_t i = 0; i < join->added_count; i++) {
        size_t column = join->added[i];
        stage->row[stage->input->count + i] =
            match != PR_NOT_FOUND ? stage->side->columns[column][match]
                                  : pr_null(stage->side->schema.columns[column].type);
    }
    return stage_put_row(stage, error);
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Join *join = (Join *)stage;
    const PrValue *keys = groups_tuples(&join->lookup.own, batch);
    bool ok = true;
    for (size_t row = 0; ok && row < batch->rows; row++) {
        for (size_t i = 0; i < stage->input->count; i++) {
            stage->row[i] = batch->columns[i][row];
        }
        size_t match = first_match(join, keys + row * join->own_keys.count);
        if (match == PR_NOT_FOUND && !join->is_inner) {
            ok = put_match(join, match, error);
        }
        for (; ok && match != PR_NOT_FOUND; match = join->lookup.chains.next[match]) {
            ok = put_match(join, match, error);
        }
    }
    return ok;
}

static void release(Stage *stage)
{
    lookup_release(&((Join *)stage)->lookup);
}

const StageType JOIN_STAGE = {
    .key = "join",
    .size = sizeof(Join),
    .parse = parse,
    .bind = bind,
    .push = push,
    .release = release,
};
