/* derive = name: EXPRESSION, ... */
#include "stages/derivation.h"
#include "stages/stage.h"

typedef struct Derive {
    Stage stage;
    Terms terms;
    Derivation derivation;
} Derive;

static bool parse(Stage *stage, Reader *reader)
{
    Derive *derive = (Derive *)stage;
    do {
        Term term;
        if (!term_parse_plain(reader, &term)) {
            return false;
        }
        if (!term.is_named) {
            return error_set(reader->error, "a derived column is written 'name: EXPRESSION'");
        }
        terms_add(&derive->terms, reader->arena, term);
    } while (reader_accept(reader, ","));
    return true;
}

static bool bind(Stage *stage, PrError *error)
{
    Derive *derive = (Derive *)stage;
    schema_add_all(&derive->derivation.schema, stage->input);
    bool ok = derivation_add_terms(&derive->derivation, stage->scope, derive->terms, error);
    schema_add_all(&stage->output, &derive->derivation.schema);
    return ok;
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Batch derived = derivation_apply(&((Derive *)stage)->derivation, batch);
    return stage_emit(stage, &derived, error);
}

static void release(Stage *stage)
{
    derivation_release(&((Derive *)stage)->derivation);
}

const StageType DERIVE_STAGE = {
    .key = "derive",
    .size = sizeof(Derive),
    .parse = parse,
    .bind = bind,
    .push = push,
    .release = release,
};
