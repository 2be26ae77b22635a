/* top = N, column, name: sum(a), ...
 *
 * One summary holds three parts, told apart by a first key: what was gathered for each group and
 * value; merged from that, each value's total; and each group's `other`. */
#include "base/intern.h"
#include "stages/order.h"
#include "stages/summary.h"

#define OTHER "other"

typedef enum Part { PART_GATHERED, PART_TOTAL, PART_OTHER } Part;

typedef struct Top {
    Stage stage;
    size_t most;
    Term ranked;
    Summary summary; /* by part, the group's keys, and the ranked value */
    size_t value_at; /* among the summary's columns */
    PrValue *tuple;
    KeySet leaders; /* numbered by rank */
} Top;

typedef struct Placing {
    size_t group;
    size_t rank;
    size_t row;
} Placing;

static bool parse_results(Reader *reader, Terms *terms)
{
    if (!reader_accept(reader, ",")) {
        Reader count = reader_start("count()", reader->arena, reader->error);
        return terms_parse(&count, terms);
    }
    if (!terms_parse(reader, terms)) {
        return false;
    }
    for (Term *term = terms->items; term < terms->items + terms->count; term++) {
        if (term->syntax->kind == SYNTAX_COLUMN) {
            term->syntax = syntax_call(reader->arena, "sum", term->syntax);
        }
    }
    return true;
}

static bool parse(Stage *stage, Reader *reader)
{
    Top *top = (Top *)stage;
    Formulas *formulas = &top->summary.formulas;
    bool ok = reader_count(reader, 1, &top->most) && reader_expect(reader, ",") &&
              term_parse_plain(reader, &top->ranked) && parse_results(reader, &formulas->terms) &&
              stage_parse_keys(stage, reader) &&
              formulas_split(formulas, reader->arena, reader->error) &&
              formulas_check_gathered(formulas, (Terms){&top->ranked, 1}, reader->error);
    stage->needs_exact_times = formulas_need_times(formulas);
    return ok;
}

/* The ranked value becomes text, to stand in one column with `other`. */
static Terms summary_keys(const Top *top)
{
    PrArena *arena = &top->stage.scope->arena;
    Reader reader = reader_start("`(part)`: 0", arena, NULL);
    Terms keys = {0};
    terms_parse(&reader, &keys);
    for (size_t i = 0; i < top->stage.keys.count; i++) {
        if (top->stage.keys.items[i].name != top->ranked.name) {
            terms_add(&keys, arena, top->stage.keys.items[i]);
        }
    }
    Syntax *text = syntax_call(arena, "text", top->ranked.syntax);
    terms_add(&keys, arena, (Term){.name = top->ranked.name, .syntax = text});
    return keys;
}

static bool bind(Stage *stage, PrError *error)
{
    Top *top = (Top *)stage;
    Terms keys = summary_keys(top);
    top->value_at = keys.count - 1;
    top->tuple = arena_allocate(&stage->scope->arena, keys.count, sizeof *top->tuple);
    top->leaders.width = 1;
    if (!summary_bind(&top->summary, stage, keys, error)) {
        return false;
    }
    Schema *schema = &top->summary.schema;
    size_t namesake = schema_find(stage->input, top->ranked.name);
    if (namesake != PR_NOT_FOUND) {
        schema->columns[top->value_at].label = stage->input->columns[namesake].label;
    }
    const PrColumn *measure = &schema->columns[top->value_at + 1];
    bool ok = measure->type != PR_TEXT ||
              error_set(error, "top ranks by its first result, and '%s' is text", measure->name);
    for (size_t i = 1; ok && i < schema->count; i++) {
        ok = stage_add_column(stage, schema->columns[i], error);
    }
    return ok;
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    return summary_push(&((Top *)stage)->summary, batch, error);
}

/* A value that is itself called `other` is never among them. */
static void find_leaders(Top *top, size_t gathered)
{
    const char *other = intern_string(OTHER);
    top->tuple[0] = pr_int(PART_TOTAL);
    for (size_t group = 0; group < gathered; group++) {
        top->tuple[top->value_at] = keyset_tuple(&top->summary.groups.set, group)[top->value_at];
        if (top->tuple[top->value_at].text != other) {
            summary_merge(&top->summary, group, top->tuple);
        }
    }
    Table *totals = summary_table(&top->summary, gathered);
    size_t *order = order_rows(totals, &(OrderKey){top->value_at + 1, .is_descending = true}, 1);
    for (size_t i = 0; i < totals->rows && i < top->most; i++) {
        keyset_add(&top->leaders, &totals->columns[top->value_at][order[i]]);
    }
    free(order);
    table_destroy(totals);
}

static void gather_others(Top *top, size_t gathered)
{
    const char *other = intern_string(OTHER);
    for (size_t group = 0; group < gathered; group++) {
        const PrValue *keys = keyset_tuple(&top->summary.groups.set, group);
        if (keyset_find(&top->leaders, &keys[top->value_at]) == KEYSET_ABSENT) {
            memcpy(top->tuple, keys, top->value_at * sizeof *keys);
            top->tuple[0] = pr_int(PART_OTHER);
            top->tuple[top->value_at] = pr_text(other);
            summary_merge(&top->summary, group, top->tuple);
        }
    }
}

static int compare_placings(const void *left, const void *right)
{
    const Placing *a = left;
    const Placing *b = right;
    if (a->group != b->group) {
        return a->group < b->group ? -1 : 1;
    }
    return (a->rank > b->rank) - (a->rank < b->rank);
}

/* Chooses and orders the summary's rows, and returns their count. */
static size_t place_rows(const Top *top, Placing *placings)
{
    const KeySet *all = &top->summary.groups.set;
    KeySet groups = {.width = top->value_at - 1};
    size_t count = 0;
    for (size_t row = 0; row < all->count; row++) {
        const PrValue *keys = keyset_tuple(all, row);
        size_t group = keyset_add(&groups, keys + 1);
        uint32_t rank = keyset_find(&top->leaders, &keys[top->value_at]);
        if (keys[0].integer == (rank == KEYSET_ABSENT ? PART_OTHER : PART_GATHERED)) {
            placings[count++] = (Placing){group, rank, row};
        }
    }
    keyset_release(&groups);
    qsort(placings, count, sizeof *placings, compare_placings);
    return count;
}

static bool finish(Stage *stage, PrError *error)
{
    Top *top = (Top *)stage;
    size_t gathered = top->summary.groups.set.count;
    find_leaders(top, gathered);
    gather_others(top, gathered);
    Table *rows = summary_table(&top->summary, 0);
    Placing *placings = mem_allocate(rows->rows, sizeof *placings);
    size_t count = place_rows(top, placings);
    bool ok = summary_check(&top->summary, stage, error);
    for (size_t i = 0; ok && i < count; i++) {
        for (size_t column = 0; column < stage->output.count; column++) {
            stage->row[column] = rows->columns[column + 1][placings[i].row];
        }
        ok = stage_put_row(stage, error);
    }
    free(placings);
    table_destroy(rows);
    return ok;
}

static void release(Stage *stage)
{
    Top *top = (Top *)stage;
    summary_release(&top->summary);
    keyset_release(&top->leaders);
}

const StageType TOP_STAGE = {
    .key = "top",
    .size = sizeof(Top),
    .group_use = GROUP_ENDED,
    .parse = parse,
    .bind = bind,
    .push = push,
    .finish = finish,
    .release = release,
};
