/* unpivot = a, b, c [into metric, value] */
#include "stages/expr/coerce.h"
#include "stages/stage.h"
#include "table/unit.h"
#include "table/value.h"

typedef struct Unpivot {
    Stage stage;
    Names names;
    const char *name_column;
    const char *value_column;
    size_t *kept; /* the input's other columns */
    size_t kept_count;
    Expr **exprs;
    const PrValue **values;
    bool has_unit_column;
} Unpivot;

static bool parse(Stage *stage, Reader *reader)
{
    Unpivot *unpivot = (Unpivot *)stage;
    unpivot->name_column = "name";
    unpivot->value_column = "value";
    return reader_names(reader, &unpivot->names) &&
           (!reader_accept(reader, "into") ||
            (reader_name(reader, &unpivot->name_column) && reader_expect(reader, ",") &&
             reader_name(reader, &unpivot->value_column)));
}

static bool have_mixed_units(const Unpivot *unpivot)
{
    const PrColumn *first = &unpivot->exprs[0]->column;
    UnitFamily family = unit_meaning(first->unit).family;
    for (size_t i = 1; type_is_number(first->type) && i < unpivot->names.count; i++) {
        const char *unit = unpivot->exprs[i]->column.unit;
        if (unit != first->unit && (family == UNIT_PLAIN || unit_meaning(unit).family != family)) {
            return true;
        }
    }
    return false;
}

static bool bind_values(Unpivot *unpivot, PrColumn *value, PrError *error)
{
    Scope *scope = unpivot->stage.scope;
    size_t count = unpivot->names.count;
    unpivot->exprs = arena_allocate(&scope->arena, count, sizeof(Expr *));
    unpivot->values = arena_allocate(&scope->arena, count, sizeof(PrValue *));
    for (size_t i = 0; i < count; i++) {
        Syntax *column = syntax_column(&scope->arena, unpivot->names.items[i]);
        unpivot->exprs[i] = expr_bind(scope, column, unpivot->stage.input, error);
        if (unpivot->exprs[i] == NULL) {
            return false;
        }
    }
    unpivot->has_unit_column = have_mixed_units(unpivot);
    if (!unpivot->has_unit_column) {
        return coerce_together(unpivot->exprs, count, value, error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = coerce_type(&unpivot->exprs[i], PR_REAL, error);
    }
    return ok;
}

static bool bind(Stage *stage, PrError *error)
{
    Unpivot *unpivot = (Unpivot *)stage;
    unpivot->kept = arena_allocate(&stage->scope->arena, stage->input->count, sizeof(size_t));
    for (size_t i = 0; i < stage->input->count; i++) {
        if (!names_have(unpivot->names, stage->input->columns[i].name)) {
            unpivot->kept[unpivot->kept_count++] = i;
            schema_add(&stage->output, &stage->input->columns[i]);
        }
    }
    PrColumn name = {.name = unpivot->name_column, .type = PR_TEXT, .role = PR_ROLE_KEY};
    PrColumn value = {.type = PR_REAL};
    if (!bind_values(unpivot, &value, error)) {
        return false;
    }
    value.name = unpivot->value_column;
    return stage_add_column(stage, name, error) && stage_add_column(stage, value, error) &&
           (!unpivot->has_unit_column ||
            stage_add_column(stage, (PrColumn){.name = "unit", .type = PR_TEXT}, error));
}

static bool put_values(Unpivot *unpivot, size_t row, PrError *error)
{
    PrValue *cells = unpivot->stage.row + unpivot->kept_count;
    for (size_t i = 0; i < unpivot->names.count; i++) {
        const PrColumn *column = &unpivot->exprs[i]->column;
        cells[0] = pr_text(unpivot->names.items[i]);
        cells[1] = unpivot->values[i][row];
        if (unpivot->has_unit_column) {
            cells[2] = pr_text(column->unit);
        }
        if (!pr_is_null(column->type, cells[1]) && !stage_put_row(&unpivot->stage, error)) {
            return false;
        }
    }
    return true;
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Unpivot *unpivot = (Unpivot *)stage;
    for (size_t i = 0; i < unpivot->names.count; i++) {
        unpivot->values[i] = expr_evaluate(unpivot->exprs[i], batch);
    }
    bool ok = true;
    for (size_t row = 0; ok && row < batch->rows; row++) {
        for (size_t i = 0; i < unpivot->kept_count; i++) {
            stage->row[i] = batch->columns[unpivot->kept[i]][row];
        }
        ok = put_values(unpivot, row, error);
    }
    return ok;
}

const StageType UNPIVOT_STAGE = {
    .key = "unpivot",
    .size = sizeof(Unpivot),
    .parse = parse,
    .bind = bind,
    .push = push,
};
