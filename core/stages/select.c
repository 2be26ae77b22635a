/* select = a, new_name: b, c: EXPRESSION, *
 * drop = a, b */
#include "stages/stage.h"

typedef struct Select {
    Stage stage;
    Terms terms;
    Names named;    /* the input's columns that `*` leaves out */
    size_t rest_at; /* how many terms precede `*`; PR_NOT_FOUND without one */
    Expr **exprs;
} Select;

static bool parse_select(Stage *stage, Reader *reader)
{
    Select *select = (Select *)stage;
    select->rest_at = PR_NOT_FOUND;
    do {
        Term term;
        if (select->rest_at == PR_NOT_FOUND && reader_accept(reader, "*")) {
            select->rest_at = select->terms.count;
            continue;
        }
        if (!term_parse_plain(reader, &term)) {
            return false;
        }
        terms_add(&select->terms, reader->arena, term);
        if (term.syntax->kind == SYNTAX_COLUMN) {
            names_add(&select->named, reader->arena, term.syntax->name);
        }
    } while (reader_accept(reader, ","));
    return true;
}

static bool parse_drop(Stage *stage, Reader *reader)
{
    return reader_names(reader, &((Select *)stage)->named);
}

static bool add_column(Select *select, const char *name, const Syntax *syntax, PrError *error)
{
    Stage *stage = &select->stage;
    Expr *expr = expr_bind(stage->scope, syntax, stage->input, error);
    select->exprs[stage->output.count] = expr;
    return expr != NULL && stage_add_column(stage, term_column(expr, name), error);
}

static bool add_rest(Select *select, PrError *error)
{
    const Stage *stage = &select->stage;
    for (size_t i = 0; i < stage->input->count; i++) {
        const char *name = stage->input->columns[i].name;
        if (!names_have(select->named, name) && !terms_have(select->terms, name) &&
            !add_column(select, name, syntax_column(&stage->scope->arena, name), error)) {
            return false;
        }
    }
    return true;
}

static bool bind(Stage *stage, PrError *error)
{
    Select *select = (Select *)stage;
    Terms terms = select->terms;
    select->exprs =
        arena_allocate(&stage->scope->arena, terms.count + stage->input->count, sizeof(Expr *));
    bool ok = true;
    for (size_t i = 0; ok && i < select->named.count; i++) {
        size_t index = 0;
        ok = schema_require(stage->input, select->named.items[i], &index, error);
    }
    for (size_t i = 0; ok && i <= terms.count; i++) {
        ok = i != select->rest_at || add_rest(select, error);
        if (ok && i < terms.count) {
            ok = add_column(select, terms.items[i].name, terms.items[i].syntax, error);
        }
    }
    return ok && (stage->output.count > 0 || error_set(error, "this leaves no column"));
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    for (size_t i = 0; i < stage->output.count; i++) {
        stage->columns[i] = expr_evaluate(((Select *)stage)->exprs[i], batch);
    }
    return stage_emit(stage, &(Batch){stage->columns, batch->rows}, error);
}

const StageType SELECT_STAGE = {
    .key = "select",
    .size = sizeof(Select),
    .parse = parse_select,
    .bind = bind,
    .push = push,
};

const StageType DROP_STAGE = {
    .key = "drop",
    .size = sizeof(Select),
    .parse = parse_drop,
    .bind = bind,
    .push = push,
};
