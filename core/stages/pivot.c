/* pivot = names, values [by KEYS] */
#include "base/buffer.h"
#include "base/intern.h"
#include "stages/chains.h"
#include "stages/summary.h"
#include "table/value.h"

enum { MAX_COLUMNS = 1000 };

typedef struct Pivot {
    Stage stage;
    Term names;
    /* By the keys and then the name. It gives the cell, and then, unless an aggregate was written,
     * how many values that got. */
    Summary summary;
    size_t key_count;
    size_t cells_seen;
    KeySet headings;
} Pivot;

static bool parse(Stage *stage, Reader *reader)
{
    Pivot *pivot = (Pivot *)stage;
    Formulas *formulas = &pivot->summary.formulas;
    PrArena *arena = reader->arena;
    Term values;
    if (!term_parse_plain(reader, &pivot->names) || !reader_expect(reader, ",") ||
        !term_parse(reader, &values) || !stage_parse_keys(stage, reader)) {
        return false;
    }
    bool is_bare = term_check_plain(values.syntax, reader->error);
    Syntax *cell = is_bare ? syntax_call(arena, "last", values.syntax) : values.syntax;
    terms_add(&formulas->terms, arena, (Term){.name = intern_string("(cell)"), .syntax = cell});
    if (is_bare) {
        Syntax *is_set = syntax_call(arena, "not", syntax_call(arena, "is null", values.syntax));
        Syntax *count = syntax_call(arena, "count", is_set);
        terms_add(&formulas->terms, arena, (Term){.name = intern_string("(n)"), .syntax = count});
    }
    bool ok = formulas_split(formulas, arena, reader->error) &&
              formulas_check_gathered(formulas, stage->keys, reader->error);
    stage->needs_exact_times = formulas_need_times(formulas);
    return ok;
}

static bool is_pivoted(const Pivot *pivot, const char *column)
{
    Terms calls = pivot->summary.formulas.calls;
    for (size_t i = 0; i < calls.count; i++) {
        if (syntax_mentions(calls.items[i].syntax, column)) {
            return true;
        }
    }
    return syntax_mentions(pivot->names.syntax, column) || strcmp(column, CLOCK_EXACT_COLUMN) == 0;
}

static bool bind(Stage *stage, PrError *error)
{
    Pivot *pivot = (Pivot *)stage;
    PrArena *arena = &stage->scope->arena;
    Terms keys = {0};
    for (size_t i = 0; i < stage->keys.count; i++) {
        if (stage->keys.items[i].name != pivot->names.name) {
            terms_add(&keys, arena, stage->keys.items[i]);
        }
    }
    for (size_t i = 0; stage->keys.count == 0 && i < stage->input->count; i++) {
        if (!is_pivoted(pivot, stage->input->columns[i].name)) {
            terms_add_column(&keys, arena, stage->input->columns[i].name);
        }
    }
    pivot->key_count = keys.count;
    pivot->headings.width = 1;
    terms_add(&keys, arena, pivot->names);
    return summary_bind(&pivot->summary, stage, keys, error);
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Pivot *pivot = (Pivot *)stage;
    const KeySet *cells = &pivot->summary.groups.set;
    if (!summary_push(&pivot->summary, batch, error)) {
        return false;
    }
    while (pivot->cells_seen < cells->count) {
        keyset_add(&pivot->headings, keyset_tuple(cells, pivot->cells_seen++) + pivot->key_count);
    }
    return pivot->headings.count <= MAX_COLUMNS ||
           error_set(error, "a pivot is limited to %d columns, and '%s' has more values than that",
                     MAX_COLUMNS, pivot->names.name);
}

static bool add_columns(Pivot *pivot, PrError *error)
{
    Stage *stage = &pivot->stage;
    const PrColumn *columns = pivot->summary.schema.columns;
    for (size_t i = 0; i < pivot->key_count; i++) {
        schema_add(&stage->output, &columns[i]);
    }
    PrColumn cell = columns[pivot->key_count + 1];
    bool ok = true;
    for (size_t i = 0; ok && i < pivot->headings.count; i++) {
        PrBuffer name = {0};
        value_append_exact(&name, columns[pivot->key_count].type, pivot->headings.cells[i],
                           stage->scope->zone);
        buffer_add(&name, name.size == 0 ? "null" : "");
        cell.name = buffer_intern(&name);
        ok = stage_add_column(stage, cell, error);
    }
    return ok;
}

static bool put_group(Pivot *pivot, const Table *cells, const Chains *chains, size_t group,
                      PrError *error)
{
    Stage *stage = &pivot->stage;
    size_t width = pivot->key_count;
    size_t first = chains->groups[group].first;
    for (size_t i = 0; i < stage->output.count; i++) {
        stage->row[i] =
            i < width ? cells->columns[i][first] : pr_null(stage->output.columns[i].type);
    }
    for (size_t cell = first; cell != PR_NOT_FOUND; cell = chains->next[cell]) {
        const Groups *groups = &pivot->summary.groups;
        const PrValue *keys = keyset_tuple(&groups->set, cell);
        if (cells->schema.count > width + 2 && cells->columns[width + 2][cell].integer > 1) {
            return error_set(error, "there are several values%s; say what to do, as in mean(%s)",
                             groups_describe(groups, keys, width + 1),
                             expr_text(pivot->summary.formulas.aggregates[0].argument));
        }
        size_t heading = keyset_find(&pivot->headings, &keys[width]);
        stage->row[width + heading] = cells->columns[width + 1][cell];
    }
    return stage_put_row(stage, error);
}

static bool finish(Stage *stage, PrError *error)
{
    Pivot *pivot = (Pivot *)stage;
    Table *cells = summary_table(&pivot->summary, 0);
    KeySet groups = {.width = pivot->key_count};
    Chains chains = {0};
    for (size_t cell = 0; cell < cells->rows; cell++) {
        chains_add(&chains, keyset_add(&groups, keyset_tuple(&pivot->summary.groups.set, cell)));
    }
    bool ok = summary_check(&pivot->summary, stage, error) && add_columns(pivot, error) &&
              stage_open(stage, error);
    for (size_t group = 0; ok && group < chains.group_count; group++) {
        ok = put_group(pivot, cells, &chains, group, error);
    }
    chains_release(&chains);
    keyset_release(&groups);
    table_destroy(cells);
    return ok;
}

static void release(Stage *stage)
{
    Pivot *pivot = (Pivot *)stage;
    summary_release(&pivot->summary);
    keyset_release(&pivot->headings);
}

const StageType PIVOT_STAGE = {
    .key = "pivot",
    .size = sizeof(Pivot),
    .group_use = GROUP_ENDED,
    .binds_late = true,
    .parse = parse,
    .bind = bind,
    .push = push,
    .finish = finish,
    .release = release,
};
