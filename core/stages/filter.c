/* filter = EXPRESSION */
#include "stages/expr/coerce.h"
#include "stages/stage.h"

typedef struct Filter {
    Stage stage;
    Syntax *syntax;
    Expr *condition;
} Filter;

static bool parse(Stage *stage, Reader *reader)
{
    Filter *filter = (Filter *)stage;
    filter->syntax = term_parse_expression(reader);
    return filter->syntax != NULL;
}

static bool bind(Stage *stage, PrError *error)
{
    Filter *filter = (Filter *)stage;
    schema_add_all(&stage->output, stage->input);
    filter->condition = expr_bind(stage->scope, filter->syntax, stage->input, error);
    return filter->condition != NULL && coerce_type(&filter->condition, PR_BOOL, error);
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    const PrValue *holds = expr_evaluate(((Filter *)stage)->condition, batch);
    uint16_t chosen[BATCH_ROWS];
    size_t count = 0;
    for (size_t row = 0; row < batch->rows; row++) {
        chosen[count] = (uint16_t)row;
        count += holds[row].integer == 1;
    }
    return stage_emit_chosen(stage, batch, chosen, count, error);
}

const StageType FILTER_STAGE = {
    .key = "filter",
    .size = sizeof(Filter),
    .parse = parse,
    .bind = bind,
    .push = push,
};
