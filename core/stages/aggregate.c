/* aggregate = name: mean(a), ... [by KEYS] */
#include "stages/summary.h"

typedef struct AggregateStage {
    Stage stage;
    Summary summary;
} AggregateStage;

static Summary *summary_of(Stage *stage)
{
    return &((AggregateStage *)stage)->summary;
}

static bool parse(Stage *stage, Reader *reader)
{
    Formulas *formulas = &summary_of(stage)->formulas;
    bool ok = terms_parse(reader, &formulas->terms) && stage_parse_keys(stage, reader) &&
              formulas_split(formulas, reader->arena, reader->error) &&
              formulas_check_gathered(formulas, stage->keys, reader->error);
    stage->needs_exact_times = formulas_need_times(formulas);
    return ok;
}

static bool bind(Stage *stage, PrError *error)
{
    bool ok = summary_bind(summary_of(stage), stage, stage->keys, error);
    schema_add_all(&stage->output, &summary_of(stage)->schema);
    return ok;
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    return summary_push(summary_of(stage), batch, error);
}

static bool emit(void *stage, const Batch *batch, PrError *error)
{
    return stage_emit(stage, batch, error);
}

static bool finish(Stage *stage, PrError *error)
{
    return summary_check(summary_of(stage), stage, error) &&
           summary_replay(summary_of(stage), 0, (Sink){stage, emit}, error);
}

static void release(Stage *stage)
{
    summary_release(summary_of(stage));
}

const StageType AGGREGATE_STAGE = {
    .key = "aggregate",
    .size = sizeof(AggregateStage),
    .group_use = GROUP_ENDED,
    .parse = parse,
    .bind = bind,
    .push = push,
    .finish = finish,
    .release = release,
};
