/* limit = N [by KEYS] */
#include "stages/groups.h"
#include "stages/stage.h"

typedef struct Limit {
    Stage stage;
    size_t most;
    Groups groups;
    size_t *seen; /* rows, by group */
    size_t capacity;
    size_t passed;
} Limit;

static bool parse(Stage *stage, Reader *reader)
{
    Limit *limit = (Limit *)stage;
    bool ok = reader_count(reader, 0, &limit->most) && stage_parse_keys(stage, reader);
    stage->most_rows = stage->keys.count == 0 ? limit->most : 0;
    return ok;
}

static bool bind(Stage *stage, PrError *error)
{
    schema_add_all(&stage->output, stage->input);
    return groups_bind(&((Limit *)stage)->groups, stage->scope, stage->keys, stage->input, error);
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Limit *limit = (Limit *)stage;
    if (!groups_assign(&limit->groups, batch, error)) {
        return false;
    }
    limit->seen =
        mem_reserve(limit->seen, &limit->capacity, limit->groups.set.count, sizeof *limit->seen);
    uint16_t chosen[BATCH_ROWS];
    size_t count = 0;
    for (size_t row = 0; row < batch->rows; row++) {
        chosen[count] = (uint16_t)row;
        count += limit->seen[limit->groups.numbers[row]]++ < limit->most;
    }
    limit->passed += count;
    stage->has_cut_rows = limit->passed < stage->rows_offered;
    return stage_emit_chosen(stage, batch, chosen, count, error);
}

static void release(Stage *stage)
{
    Limit *limit = (Limit *)stage;
    groups_release(&limit->groups);
    free(limit->seen);
}

const StageType LIMIT_STAGE = {
    .key = "limit",
    .size = sizeof(Limit),
    .parse = parse,
    .bind = bind,
    .push = push,
    .release = release,
};
