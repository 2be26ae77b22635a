#include "stages/pipeline.h"

#include "base/intern.h"
#include "stages/stage.h"
#include "text/text.h"

#define GROUP_KEY "group"

/* A stage calls the next, so their number bounds the depth of the stack. */
enum { MAX_LINES = 1000 };

static const StageType *const TYPES[] = {
    &FILTER_STAGE,  &DERIVE_STAGE,    &SELECT_STAGE,    &DROP_STAGE,         &DESCRIBE_STAGE,
    &EXTRACT_STAGE, &BUCKET_STAGE,    &AGGREGATE_STAGE, &SORT_STAGE,         &LIMIT_STAGE,
    &TOP_STAGE,     &PIVOT_STAGE,     &UNPIVOT_STAGE,   &JOIN_STAGE,         &ROLLING_STAGE,
    &RATE_STAGE,    &HISTOGRAM_STAGE, &COMPARE_STAGE,   &CHANGEPOINTS_STAGE,
};

/* The stage after the last line. */
typedef struct Outlet {
    Stage stage;
    Sink sink;
} Outlet;

typedef struct Side {
    Stage *stage;
    size_t line;
    bool is_whole;
} Side;

struct Pipeline {
    Scope scope;
    Schema input;
    Stage *first;
    Stage *last;
    Side *sides;
    size_t side_count;
};

/* The `group` line in force. */
typedef struct Grouping {
    Terms keys;
    Place place;
    bool awaits_use;
} Grouping;

static const StageType *find_type(const char *key)
{
    for (size_t i = 0; i < PR_COUNT(TYPES); i++) {
        if (text_equal(TYPES[i]->key, key)) {
            return TYPES[i];
        }
    }
    return NULL;
}

bool stage_is_key(const char *key)
{
    return text_equal(key, GROUP_KEY) || find_type(key) != NULL;
}

bool stage_gathers_rows(const char *key)
{
    const StageType *type = find_type(key);
    return type != NULL && (type->group_use != GROUP_IGNORED || type == &LIMIT_STAGE);
}

void stage_offer_keys(Suggestion *suggestion)
{
    suggest_offer(suggestion, GROUP_KEY);
    for (size_t i = 0; i < PR_COUNT(TYPES); i++) {
        suggest_offer(suggestion, TYPES[i]->key);
    }
}

static bool push_out(Stage *stage, const Batch *batch, PrError *error)
{
    Sink sink = ((Outlet *)stage)->sink;
    bool ok = sink.push(sink.context, batch, error);
    stage->scope->is_error_placed = !ok;
    return ok;
}

static const StageType OUTLET_STAGE = {.size = sizeof(Outlet), .push = push_out};

static Stage *add_stage(Pipeline *pipeline, const StageType *type)
{
    Stage *stage = arena_allocate(&pipeline->scope.arena, 1, type->size);
    stage->type = type;
    stage->scope = &pipeline->scope;
    stage->previous = pipeline->last;
    *(pipeline->last != NULL ? &pipeline->last->next : &pipeline->first) = stage;
    pipeline->last = stage;
    return stage;
}

static bool end_grouping(Grouping *grouping, PrError *error)
{
    if (grouping->awaits_use) {
        return error_at(
            error, grouping->place,
            "no line uses this group; follow it with one such as 'aggregate = count()'");
    }
    *grouping = (Grouping){0};
    return true;
}

static bool settle_line(const ConfigEntry *line, Reader *reader, bool ok)
{
    ok = ok && (reader->token.kind == TOKEN_END || reader_expected(reader, "the end of the line"));
    return ok || error_locate(reader->error, line->place);
}

static bool parse_group(const ConfigEntry *line, Reader *reader, Grouping *grouping)
{
    if (!end_grouping(grouping, reader->error)) {
        return false;
    }
    *grouping = (Grouping){.place = line->place, .awaits_use = true};
    return settle_line(line, reader, terms_parse_plain(reader, &grouping->keys));
}

static bool parse_stage(Stage *stage, const ConfigEntry *line, Reader *reader, Grouping *grouping)
{
    GroupUse use = stage->type->group_use;
    stage->place = line->place;
    stage->keys = use != GROUP_IGNORED ? grouping->keys : (Terms){0};
    if (!settle_line(line, reader, stage->type->parse(stage, reader))) {
        return false;
    }
    if (stage->keys.items == grouping->keys.items) {
        grouping->awaits_use = false;
    }
    return use != GROUP_ENDED || end_grouping(grouping, reader->error);
}

static bool parse_line(Pipeline *pipeline, const ConfigEntry *line, size_t index,
                       Grouping *grouping, PrError *error)
{
    if (index == MAX_LINES) {
        return error_at(error, line->place, "a section is limited to %d stage lines", MAX_LINES);
    }
    PrArena *arena = &pipeline->scope.arena;
    Reader reader = reader_start(intern_string(line->value), arena, error);
    const StageType *type = find_type(line->key);
    if (type == NULL) {
        return parse_group(line, &reader, grouping);
    }
    Stage *stage = add_stage(pipeline, type);
    if (!parse_stage(stage, line, &reader, grouping)) {
        return false;
    }
    for (int i = 0; i < stage->needs_side + stage->may_look_up; i++) {
        pipeline->sides = arena_append(arena, pipeline->sides, pipeline->side_count, sizeof(Side));
        pipeline->sides[pipeline->side_count++] = (Side){stage, index, .is_whole = i > 0};
    }
    return true;
}

Pipeline *pipeline_parse(const ConfigEntry *lines, size_t count, const StageSettings *settings,
                         PrError *error)
{
    Pipeline *pipeline = mem_allocate(1, sizeof *pipeline);
    pipeline->scope.zone = settings->zone;
    pipeline->scope.now = settings->now;
    Grouping grouping = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = lines[i].value[0] == '\0' || parse_line(pipeline, &lines[i], i, &grouping, error);
    }
    if (!ok || !end_grouping(&grouping, error)) {
        pipeline_destroy(pipeline);
        return NULL;
    }
    add_stage(pipeline, &OUTLET_STAGE);
    return pipeline;
}

void pipeline_destroy(Pipeline *pipeline)
{
    if (pipeline == NULL) {
        return;
    }
    for (Stage *stage = pipeline->first; stage != NULL; stage = stage->next) {
        stage_release(stage);
    }
    schema_release(&pipeline->input);
    scope_release(&pipeline->scope);
    free(pipeline);
}

size_t pipeline_side_count(const Pipeline *pipeline)
{
    return pipeline->side_count;
}

SideInput pipeline_side(const Pipeline *pipeline, size_t index)
{
    const Side *side = &pipeline->sides[index];
    return (SideInput){side->stage->side_name, side->line, side->stage->place, side->is_whole};
}

void pipeline_give_side(Pipeline *pipeline, size_t index, const Table *table)
{
    const Side *side = &pipeline->sides[index];
    *(side->is_whole ? &side->stage->whole_side : &side->stage->side) = table;
}

bool pipeline_bind(Pipeline *pipeline, const Schema *input, Sink output, PrError *error)
{
    ((Outlet *)pipeline->last)->sink = output;
    schema_add_all(&pipeline->input, input);
    return stage_bind(pipeline->first, &pipeline->input, error);
}

const Schema *pipeline_schema(const Pipeline *pipeline)
{
    return pipeline->last->is_open ? &pipeline->last->output : NULL;
}

bool pipeline_push(Pipeline *pipeline, const Batch *batch, PrError *error)
{
    return stage_push(pipeline->first, batch, error);
}

bool pipeline_finish(Pipeline *pipeline, PrError *error)
{
    for (Stage *stage = pipeline->first; stage != NULL; stage = stage->next) {
        if (!stage_finish(stage, error)) {
            return false;
        }
    }
    return true;
}

size_t pipeline_rows_before_limit(const Pipeline *pipeline)
{
    for (const Stage *stage = pipeline->last; stage != NULL; stage = stage->previous) {
        if (stage->has_cut_rows) {
            return stage->rows_offered;
        }
    }
    return 0;
}
