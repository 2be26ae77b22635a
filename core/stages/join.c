/* join = [inner] TABLE on a, b == other_b */
#include "base/intern.h"
#include "stages/lookup.h"
#include "stages/stage.h"

#include <perfreport/kit.h>

/* A join may give this many rows, or this many for each that came in if that is more. */
enum { MOST_ROWS = 10000000, MOST_ROWS_PER_ROW = 16 };

/* A column called so says when its row happened; one like "installed" merely describes it. */
static const char EVENT_TIMES[] = "time timestamp datetime date ts t day hour week month start end "
                                  "started ended finished completed submit submitted at";

typedef struct Join {
    Stage stage;
    bool is_inner;
    Terms own_keys;
    Terms other_keys;
    Lookup lookup;
    size_t *added; /* the other table's columns, but for its keys */
    size_t added_count;
    size_t rows_in;
    size_t rows_out;
} Join;

static bool parse_pair(Join *join, Reader *reader)
{
    const char *name = NULL;
    if (!reader_name(reader, &name)) {
        return false;
    }
    terms_add_column(&join->own_keys, reader->arena, name);
    bool has_other = reader_accept(reader, "==") || reader_accept(reader, "=");
    if (has_other && !reader_name(reader, &name)) {
        return false;
    }
    terms_add_column(&join->other_keys, reader->arena, name);
    return true;
}

static bool parse(Stage *stage, Reader *reader)
{
    Join *join = (Join *)stage;
    stage->needs_side = true;
    stage->may_look_up = true;
    join->is_inner = reader_accept(reader, "inner");
    if (!reader_phrase(reader, "a table's name", &stage->side_name) ||
        !reader_expect(reader, "on")) {
        return false;
    }
    do {
        if (!parse_pair(join, reader)) {
            return false;
        }
    } while (reader_accept(reader, ",") || reader_accept(reader, "and"));
    return true;
}

static bool add_column(Join *join, size_t index, PrError *error)
{
    Stage *stage = &join->stage;
    PrColumn column = stage->side->schema.columns[index];
    if (schema_find(stage->input, column.name) != PR_NOT_FOUND) {
        const char *dot = strrchr(stage->side_name, '.');
        column.name = intern_format("%s_%s", dot != NULL ? dot + 1 : stage->side_name, column.name);
        column.label = NULL;
    }
    /* What is looked up describes a row, and neither identifies nor dates it. */
    column.role = PR_ROLE_VALUE;
    join->added[join->added_count++] = index;
    return stage_add_column(stage, column, error);
}

static bool has_null_key(const Groups *groups, const PrValue *keys)
{
    bool has_null = false;
    for (size_t i = 0; i < groups->set.width; i++) {
        has_null |= pr_is_null(groups->keys[i]->column.type, keys[i]);
    }
    return has_null;
}

/* A list by date may have a row for each GPU of a host. */
static size_t find_part_column(const Schema *schema, size_t time)
{
    bool is_dated = pr_name_has_word(schema->columns[time].name, "date");
    for (size_t i = 0; is_dated && i < schema->count; i++) {
        if (schema->columns[i].type == PR_INT &&
            pr_word_is_among(pr_text_of(schema->columns[i].name), "gpu device slot port")) {
            return i;
        }
    }
    return PR_NOT_FOUND;
}

/* Whether what the row `first` is about comes again, at another time. */
static bool recurs(const Lookup *lookup, const Table *table, size_t first, size_t time, size_t part)
{
    for (size_t row = first; row != PR_NOT_FOUND; row = lookup->chains.next[row]) {
        if (table->columns[time][row].integer != table->columns[time][first].integer &&
            (part == PR_NOT_FOUND ||
             table->columns[part][row].integer == table->columns[part][first].integer)) {
            return true;
        }
    }
    return false;
}

/* A list may well have an entry twice. */
static bool repeats_most_keys(const Lookup *lookup, const Table *table)
{
    size_t time = schema_time_column(&table->schema);
    size_t part = time != PR_NOT_FOUND ? find_part_column(&table->schema, time) : PR_NOT_FOUND;
    size_t repeated = 0;
    for (size_t i = 0; i < lookup->chains.group_count; i++) {
        repeated += lookup->chains.groups[i].count > 1 &&
                    !has_null_key(&lookup->other, keyset_tuple(&lookup->other.set, i)) &&
                    (time == PR_NOT_FOUND ||
                     recurs(lookup, table, lookup->chains.groups[i].first, time, part));
    }
    return repeated > 0 && 2 * repeated >= lookup->chains.group_count;
}

static bool is_dated_by_description(const Schema *schema)
{
    size_t time = schema_time_column(schema);
    if (time == PR_NOT_FOUND) {
        return false;
    }
    PrText name = pr_text_of(schema->columns[time].name);
    PrText word = pr_cut_last_word(&name);
    /* "purchase_date" and "created_at" describe, "start_time" and "finished_at" do not. */
    if (name.size > 0 && pr_word_is_among(word, "date at on")) {
        word = pr_cut_last_word(&name);
    }
    return !pr_word_is_among(word, EVENT_TIMES);
}

static bool load(Join *join, const Table *other, PrError *error)
{
    Stage *stage = &join->stage;
    lookup_release(&join->lookup);
    join->lookup = (Lookup){0};
    return lookup_bind(&join->lookup, stage->scope, join->own_keys, stage->input, join->other_keys,
                       &other->schema, error) &&
           lookup_load(&join->lookup, other, error);
}

/* The period selects events. A list of hosts or users holds whenever its rows were made. */
static bool load_side(Join *join, PrError *error)
{
    Stage *stage = &join->stage;
    const Table *whole = stage->whole_side;
    if (whole != NULL && whole->rows > stage->side->rows) {
        if (!load(join, whole, error)) {
            return false;
        }
        if (!repeats_most_keys(&join->lookup, whole) || is_dated_by_description(&whole->schema)) {
            stage->side = whole;
            return true;
        }
    }
    return load(join, stage->side, error);
}

static bool bind(Stage *stage, PrError *error)
{
    Join *join = (Join *)stage;
    bool ok = load_side(join, error);
    const Schema *other = &stage->side->schema;
    schema_add_all(&stage->output, stage->input);
    join->added = arena_allocate(&stage->scope->arena, other->count, sizeof *join->added);
    for (size_t i = 0; ok && i < other->count; i++) {
        ok = terms_have(join->other_keys, other->columns[i].name) || add_column(join, i, error);
    }
    return ok;
}

static size_t first_match(const Join *join, const PrValue *keys)
{
    return has_null_key(&join->lookup.own, keys) ? PR_NOT_FOUND : lookup_first(&join->lookup, keys);
}

/* Counts a batch's rows before any is made, so that a refusal is quick. */
static bool check_growth(Join *join, const PrValue *keys, size_t rows, PrError *error)
{
    const Lookup *lookup = &join->lookup;
    size_t width = join->own_keys.count;
    if (lookup->chains.row_count == lookup->chains.group_count) {
        return true;
    }
    for (const PrValue *key = keys; key < keys + rows * width; key += width) {
        size_t matches = has_null_key(&lookup->own, key) ? 0 : lookup_count(lookup, key);
        join->rows_out += matches;
        join->rows_in++;
        if (join->rows_out > MOST_ROWS && join->rows_out > MOST_ROWS_PER_ROW * join->rows_in) {
            return error_set(error,
                             "a join is limited to %s rows, or %d for each row, and '%s' has %s%s; "
                             "join on more keys, or aggregate that table first",
                             pr_figure(MOST_ROWS, NULL), MOST_ROWS_PER_ROW, join->stage.side_name,
                             pr_counted((int64_t)matches, "row"),
                             groups_describe(&lookup->own, key, width));
        }
    }
    return true;
}

/* `match` may be PR_NOT_FOUND. */
static bool put_match(Join *join, size_t match, PrError *error)
{
    Stage *stage = &join->stage;
    for (size_t i = 0; i < join->added_count; i++) {
        size_t column = join->added[i];
        stage->row[stage->input->count + i] =
            match != PR_NOT_FOUND ? stage->side->columns[column][match]
                                  : pr_null(stage->side->schema.columns[column].type);
    }
    return stage_put_row(stage, error);
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Join *join = (Join *)stage;
    const PrValue *keys = groups_tuples(&join->lookup.own, batch);
    bool ok = check_growth(join, keys, batch->rows, error);
    for (size_t row = 0; ok && row < batch->rows; row++) {
        for (size_t i = 0; i < stage->input->count; i++) {
            stage->row[i] = batch->columns[i][row];
        }
        size_t match = first_match(join, keys + row * join->own_keys.count);
        if (match == PR_NOT_FOUND && !join->is_inner) {
            ok = put_match(join, match, error);
        }
        for (; ok && match != PR_NOT_FOUND; match = join->lookup.chains.next[match]) {
            ok = put_match(join, match, error);
        }
    }
    return ok;
}

static void release(Stage *stage)
{
    lookup_release(&((Join *)stage)->lookup);
}

const StageType JOIN_STAGE = {
    .key = "join",
    .size = sizeof(Join),
    .parse = parse,
    .bind = bind,
    .push = push,
    .release = release,
};
