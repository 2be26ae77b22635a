/* compare = a, b [with TABLE | where CONDITION] [within 2%] [by KEYS] */
#include "base/buffer.h"
#include "base/intern.h"
#include "stages/difference.h"
#include "stages/expr/coerce.h"
#include "stages/lookup.h"
#include "stages/stage.h"
#include "table/value.h"
#include "text/text.h"

#include <perfreport/kit.h>

static const double PERCENT = 0.01;

/* One for each column of the input. */
typedef struct Comparison {
    Expr *before; /* NULL if the column is not compared */
    PrValue *baseline;
} Comparison;

typedef struct Compare {
    Stage stage;
    Names names;
    Syntax *where;
    double tolerance;
    Expr *condition;
    Table *chosen; /* with a condition, the rows that meet it */
    Table *others;
    Lookup lookup;
    Comparison *comparisons;
    size_t baseline_rows;
} Compare;

static bool parse_tolerance(Compare *compare, Reader *reader)
{
    Reader start = *reader;
    const Syntax *share = syntax_parse(reader);
    if (share == NULL || !text_equal(share->unit, "%")) {
        return reader_expected(&start, "a percentage such as 2%");
    }
    compare->tolerance = share->value.real * PERCENT;
    return true;
}

static bool parse(Stage *stage, Reader *reader)
{
    Compare *compare = (Compare *)stage;
    compare->tolerance = PERCENT;
    bool ok = reader_names(reader, &compare->names);
    if (ok && reader_accept(reader, "with")) {
        ok = reader_phrase(reader, "a table's name", &stage->side_name);
    } else if (ok && reader_accept(reader, "where")) {
        compare->where = term_parse_expression(reader);
        ok = compare->where != NULL;
    }
    stage->needs_side = compare->where == NULL;
    return ok && (!reader_accept(reader, "within") || parse_tolerance(compare, reader)) &&
           stage_parse_keys(stage, reader);
}

static Terms default_keys(const Compare *compare)
{
    const Schema *input = compare->stage.input;
    Terms keys = {0};
    for (const PrColumn *column = input->columns; column < input->columns + input->count;
         column++) {
        if (column->role == PR_ROLE_KEY && column->type != PR_TIME &&
            !names_have(compare->names, column->name) &&
            (compare->where == NULL || !syntax_mentions(compare->where, column->name))) {
            terms_add_column(&keys, &compare->stage.scope->arena, column->name);
        }
    }
    return keys;
}

/* NULL on failure. A column that the previous period lacks, as after a pivot, has no baseline. */
static Expr *bind_before(const Stage *stage, const PrColumn *column, const Schema *baseline,
                         PrError *error)
{
    Scope *scope = stage->scope;
    if (stage->side_name == NULL && schema_find(baseline, column->name) == PR_NOT_FOUND) {
        return expr_constant(scope, PR_REAL, pr_null(PR_REAL));
    }
    Expr *before = expr_bind(scope, syntax_column(&scope->arena, column->name), baseline, error);
    if (before == NULL) {
        return NULL;
    }
    bool ok = column->unit != NULL && before->column.unit != NULL
                  ? coerce_unit(&before, column->unit, error)
                  : coerce_type(&before, PR_REAL, error);
    return ok ? before : NULL;
}

/* "p95_latency_ms" is headed "P95 latency". Interned. */
static const char *title_of(const PrColumn *column)
{
    if (column->label != NULL) {
        return column->label;
    }
    PrText stem = pr_text_of(column->name);
    if (column->unit != NULL) {
        pr_unit_of_name(column->name, &stem);
    }
    PrBuffer title = {0};
    for (size_t i = 0; i < stem.size; i++) {
        char c = stem.data[i] == '_' ? ' ' : stem.data[i];
        buffer_add_char(&title, i == 0 && c >= 'a' && c <= 'z' ? (char)(c - 'a' + 'A') : c);
    }
    return buffer_intern(&title);
}

static bool add_columns(Compare *compare, const PrColumn *column, PrError *error)
{
    Stage *stage = &compare->stage;
    bool is_earlier = stage->needs_side && stage->side_name == NULL;
    const PrColumn added[] = {
        {"before", PR_REAL, is_earlier ? "before" : "baseline", column->unit,
         .better = column->better},
        {"delta", PR_REAL, "difference", column->unit, .better = column->better},
        {"change", PR_REAL, "change", "ratio", .better = column->better},
        {"verdict", PR_TEXT, .label = "verdict"},
    };
    stage->output.columns[stage->output.count - 1].label = title_of(column);
    bool ok = type_is_number(column->type) ||
              error_set(error, "'%s' holds no numbers to compare", column->name);
    for (size_t i = 0; ok && i < PR_COUNT(added); i++) {
        PrColumn named = added[i];
        named.name = intern_format("%s_%s", column->name, added[i].name);
        named.label = intern_format("%s %s", title_of(column), added[i].label);
        ok = stage_add_column(stage, named, error);
    }
    return ok;
}

static bool bind_columns(Compare *compare, const Schema *baseline, PrError *error)
{
    Stage *stage = &compare->stage;
    const Schema *input = stage->input;
    compare->comparisons = arena_allocate(&stage->scope->arena, input->count, sizeof(Comparison));
    bool ok = true;
    for (size_t i = 0; ok && i < compare->names.count; i++) {
        size_t index = 0;
        ok = schema_require(input, compare->names.items[i], &index, error);
    }
    for (size_t i = 0; ok && i < input->count; i++) {
        const PrColumn *column = &input->columns[i];
        ok = stage_add_column(stage, *column, error);
        if (ok && names_have(compare->names, column->name)) {
            ok = add_columns(compare, column, error);
            compare->comparisons[i].before =
                ok ? bind_before(stage, column, baseline, error) : NULL;
            ok = compare->comparisons[i].before != NULL;
        }
    }
    return ok;
}

static bool load_values(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    Compare *compare = context;
    for (size_t i = 0; i < compare->stage.input->count; i++) {
        Comparison *comparison = &compare->comparisons[i];
        if (comparison->before != NULL) {
            memcpy(comparison->baseline + compare->baseline_rows,
                   expr_evaluate(comparison->before, batch), batch->rows * sizeof(PrValue));
        }
    }
    compare->baseline_rows += batch->rows;
    return true;
}

static bool load_baseline(Compare *compare, const Table *baseline, PrError *error)
{
    PrArena *arena = &compare->stage.scope->arena;
    for (size_t i = 0; i < compare->stage.input->count; i++) {
        if (compare->comparisons[i].before != NULL) {
            compare->comparisons[i].baseline =
                arena_allocate(arena, baseline->rows, sizeof(PrValue));
        }
    }
    return lookup_load(&compare->lookup, baseline, error) &&
           table_replay(baseline, (Sink){compare, load_values}, error);
}

static bool bind(Stage *stage, PrError *error)
{
    Compare *compare = (Compare *)stage;
    const Schema *baseline = stage->needs_side ? &stage->side->schema : stage->input;
    Terms keys = stage->keys.count > 0 ? stage->keys : default_keys(compare);
    if (!bind_columns(compare, baseline, error) ||
        !lookup_bind(&compare->lookup, stage->scope, keys, stage->input, keys, baseline, error)) {
        return false;
    }
    if (stage->needs_side) {
        return load_baseline(compare, stage->side, error);
    }
    compare->chosen = table_create(stage->input);
    compare->others = table_create(stage->input);
    compare->condition = expr_bind(stage->scope, compare->where, stage->input, error);
    return compare->condition != NULL && coerce_type(&compare->condition, PR_BOOL, error);
}

static void fill_row(Compare *compare, const Batch *batch, size_t row, size_t match)
{
    const Schema *input = compare->stage.input;
    PrValue *cell = compare->stage.row;
    for (size_t i = 0; i < input->count; i++) {
        const Comparison *comparison = &compare->comparisons[i];
        *cell++ = batch->columns[i][row];
        if (comparison->before == NULL) {
            continue;
        }
        double before = match != PR_NOT_FOUND ? comparison->baseline[match].real : (double)NAN;
        double after = value_number(input->columns[i].type, batch->columns[i][row]);
        Difference difference =
            difference_between(before, after, input->columns[i].better, compare->tolerance);
        *cell++ = pr_real(before);
        *cell++ = pr_real(difference.delta);
        *cell++ = pr_real(difference.change);
        *cell++ = pr_text(difference.verdict);
    }
}

static bool compare_batch(void *context, const Batch *batch, PrError *error)
{
    Compare *compare = context;
    Lookup *lookup = &compare->lookup;
    size_t width = lookup->own.set.width;
    const PrValue *keys = groups_tuples(&lookup->own, batch);
    for (size_t row = 0; row < batch->rows; row++, keys += width) {
        size_t match = lookup_first(lookup, keys);
        if (match != PR_NOT_FOUND && lookup->chains.next[match] != PR_NOT_FOUND) {
            return error_set(error,
                             "the baseline has several rows%s; aggregate them first, or name "
                             "the keys with 'by'",
                             groups_describe(&lookup->own, keys, width));
        }
        fill_row(compare, batch, row, match);
        if (!stage_put_row(&compare->stage, error)) {
            return false;
        }
    }
    return true;
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Compare *compare = (Compare *)stage;
    if (stage->needs_side) {
        return compare_batch(compare, batch, error);
    }
    const PrValue *holds = expr_evaluate(compare->condition, batch);
    for (size_t row = 0; row < batch->rows; row++) {
        for (size_t i = 0; i < stage->input->count; i++) {
            stage->row[i] = batch->columns[i][row];
        }
        table_append_row(holds[row].integer == 1 ? compare->chosen : compare->others, stage->row);
    }
    return true;
}

static bool finish(Stage *stage, PrError *error)
{
    Compare *compare = (Compare *)stage;
    if (stage->needs_side) {
        return true;
    }
    if (compare->chosen->rows == 0 && compare->others->rows > 0) {
        stage_warn(stage, intern_format("there is no baseline: no row has %s",
                                        expr_text(compare->condition)));
    }
    return load_baseline(compare, compare->chosen, error) &&
           table_replay(compare->others, (Sink){compare, compare_batch}, error);
}

static void release(Stage *stage)
{
    Compare *compare = (Compare *)stage;
    lookup_release(&compare->lookup);
    table_destroy(compare->chosen);
    table_destroy(compare->others);
}

const StageType COMPARE_STAGE = {
    .key = "compare",
    .size = sizeof(Compare),
    .group_use = GROUP_ENDED,
    .parse = parse,
    .bind = bind,
    .push = push,
    .finish = finish,
    .release = release,
};
