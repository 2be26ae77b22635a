#include "report/blocks/tile_portions.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "explain/moves.h"
#include "explain/subject.h"
#include "stages/expr/expr.h"
#include "table/value.h"
#include "text/log.h"
#include "text/text.h"

/* A key with more values is a row's own number rather than an entity. */
enum { MOST_KEYS = 6, MOST_ENTITIES = 200000 };
enum { TOTAL, WEIGHT, TERM_COUNT };

static const char *const OWNER_KINDS[] = {"user", "account", "node"};

/* sum(argument), or count(argument), whose argument may be NULL. */
typedef struct Term {
    const Syntax *argument;
    bool is_count;
    bool counts_flags; /* count(flag) counts where it holds, but mean(flag) wherever it is known */
} Term;

typedef struct Key {
    PrColumn column;
    PrDict *values; /* numbered as the portions; NULL once there were too many */
    Partition partition;
} Key;

/* The rows of one period. */
typedef struct Side {
    Portions *portions;
    size_t period;
    Scope scope;
    Expr *arguments[TERM_COUNT];
    size_t columns[MOST_KEYS];
    bool is_open;
} Side;

struct Portions {
    PrArena arena;
    const Relations *relations;
    Term terms[TERM_COUNT];
    bool is_mean;
    Key keys[MOST_KEYS];
    size_t key_count;
    Side sides[PERIOD_COUNT];
};

static bool is_call(const Syntax *syntax, const char *name)
{
    return syntax->kind == SYNTAX_CALL && text_is_word(pr_text_of(syntax->name), name);
}

/* Without what only rounds, scales or hides the figure: each entity's share stays the same. */
static const Syntax *unwrap(const Syntax *syntax)
{
    Syntax *const *arguments = syntax->arguments;
    bool is_product = is_call(syntax, "*");
    if ((is_call(syntax, "if") && syntax->count == 2) ||
        (is_product && arguments[0]->kind == SYNTAX_CONSTANT)) {
        return unwrap(arguments[1]);
    }
    if ((is_call(syntax, "round") && syntax->count > 0) ||
        ((is_product || is_call(syntax, "/")) && arguments[1]->kind == SYNTAX_CONSTANT)) {
        return unwrap(arguments[0]);
    }
    return syntax;
}

static bool read_term(const Syntax *syntax, Term *term)
{
    *term =
        (Term){syntax->count == 1 ? syntax->arguments[0] : NULL, is_call(syntax, "count"), true};
    return term->is_count || (is_call(syntax, "sum") && term->argument != NULL);
}

static bool read_formula(Portions *portions, const Syntax *syntax)
{
    Term *terms = portions->terms;
    portions->is_mean = is_call(syntax, "mean") || is_call(syntax, "/");
    if (is_call(syntax, "mean") && syntax->count == 1) {
        terms[TOTAL] = (Term){.argument = syntax->arguments[0]};
        terms[WEIGHT] = (Term){.argument = syntax->arguments[0], .is_count = true};
        return true;
    }
    if (is_call(syntax, "/")) {
        return read_term(unwrap(syntax->arguments[0]), &terms[TOTAL]) &&
               read_term(unwrap(syntax->arguments[1]), &terms[WEIGHT]);
    }
    return read_term(syntax, &terms[TOTAL]);
}

static bool names_entities(const PrColumn *column)
{
    static const char KINDS[] = "job, benchmark, test, node, user, account, partition, team, gpu";
    bool can_name = column->type == PR_TEXT || column->type == PR_INT;
    return can_name &&
           (column->role == PR_ROLE_KEY || text_list_has(KINDS, kind_in_common(column->name)));
}

/* In a table that declares no keys, any text may name something. */
static void choose_keys(Portions *portions, const Schema *schema)
{
    for (int pass = 0; pass < 2 && portions->key_count == 0; pass++) {
        for (size_t i = 0; i < schema->count && portions->key_count < MOST_KEYS; i++) {
            const PrColumn *column = &schema->columns[i];
            if (pass == 0 ? names_entities(column) : column->type == PR_TEXT) {
                portions->keys[portions->key_count++] =
                    (Key){*column, dict_create(), {.kind = kind_in_common(column->name)}};
            }
        }
    }
}

/* The tile's own node reports whatever is wrong with the formula. */
static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    Side *side = context;
    Portions *portions = side->portions;
    choose_keys(portions, schema);
    side->is_open = portions->key_count > 0;
    for (size_t i = 0; i < portions->key_count; i++) {
        side->columns[i] = schema_find(schema, portions->keys[i].column.name);
        side->is_open &= side->columns[i] != PR_NOT_FOUND &&
                         schema->columns[side->columns[i]].type == portions->keys[i].column.type;
    }
    for (size_t i = 0; side->is_open && i < TERM_COUNT; i++) {
        const Syntax *argument = portions->terms[i].argument;
        side->arguments[i] =
            argument != NULL ? expr_bind(&side->scope, argument, schema, error) : NULL;
        side->is_open = argument == NULL || side->arguments[i] != NULL;
    }
    return true;
}

static void evaluate(const Term *term, Expr *argument, const Batch *batch, double *amounts)
{
    const PrValue *values = argument != NULL ? expr_evaluate(argument, batch) : NULL;
    PrType type = argument != NULL ? argument->column.type : PR_INT;
    bool is_summed = !term->is_count || (term->counts_flags && type == PR_BOOL);
    for (size_t row = 0; row < batch->rows; row++) {
        bool is_null = values != NULL && pr_is_null(type, values[row]);
        amounts[row] =
            is_null ? 0 : (values != NULL && is_summed ? value_number(type, values[row]) : 1);
    }
}

static const char *name_of(PrType type, PrValue value)
{
    if (pr_is_null(type, value)) {
        return NULL;
    }
    PrBuffer text = {0};
    value_append_exact(&text, type, value, NULL);
    const char *name = log_redact(buffer_text(&text).data);
    buffer_release(&text);
    return name;
}

/* Text is interned, so equal values have equal bytes. */
static Portion *portion_for(Key *key, PrValue value)
{
    Partition *partition = &key->partition;
    size_t number = dict_add(key->values, (PrText){(const char *)&value, sizeof value});
    if (number == partition->count) {
        partition->portions = mem_append(partition->portions, partition->count++, sizeof(Portion));
        partition->portions[number].name = name_of(key->column.type, value);
    }
    return &partition->portions[number];
}

static void key_release(Key *key)
{
    dict_destroy(key->values);
    free(key->partition.portions);
    key->values = NULL;
    key->partition.portions = NULL;
    key->partition.count = 0;
}

static bool push_rows(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    Side *side = context;
    Portions *portions = side->portions;
    if (!side->is_open) {
        return true;
    }
    double amounts[TERM_COUNT][BATCH_ROWS] = {0};
    for (size_t i = 0; i < TERM_COUNT; i++) {
        evaluate(&portions->terms[i], side->arguments[i], batch, amounts[i]);
    }
    for (size_t k = 0; k < portions->key_count; k++) {
        Key *key = &portions->keys[k];
        const PrValue *values = batch->columns[side->columns[k]];
        Portion *portion = NULL;
        for (size_t row = 0; key->values != NULL && row < batch->rows; row++) {
            if (portion == NULL || values[row].integer != values[row - 1].integer) {
                portion = portion_for(key, values[row]);
            }
            portion->total[side->period] += amounts[TOTAL][row];
            portion->weight[side->period] += amounts[WEIGHT][row];
        }
        if (key->partition.count > MOST_ENTITIES) {
            key_release(key);
        }
    }
    return true;
}

Portions *portions_wire(Wiring *wiring, const Definition *tile, const char *formula)
{
    Portions *portions = mem_allocate(1, sizeof *portions);
    portions->relations = &wiring->relations;
    PrError unused;
    Reader reader = reader_start(formula, &portions->arena, &unused);
    const Syntax *syntax = syntax_parse(&reader);
    if (syntax == NULL || !read_formula(portions, unwrap(syntax))) {
        portions_destroy(portions);
        return NULL;
    }
    const Settings *settings = &wiring->plan->settings;
    for (size_t period = 0; period < PERIOD_COUNT; period++) {
        Side *side = &portions->sides[period];
        *side = (Side){portions, period, .scope = {settings->zone, .now = settings->period.now}};
        Span span = period == NOW ? SPAN_CURRENT : SPAN_PREVIOUS;
        wiring_add_tap(wiring, tile, wiring_definition(wiring, tile, span, &unused),
                       (Tap){side, open_rows, push_rows});
    }
    return portions;
}

void portions_destroy(Portions *portions)
{
    if (portions == NULL) {
        return;
    }
    for (size_t i = 0; i < portions->key_count; i++) {
        key_release(&portions->keys[i]);
    }
    for (size_t i = 0; i < PERIOD_COUNT; i++) {
        scope_release(&portions->sides[i].scope);
    }
    arena_release(&portions->arena);
    free(portions);
}

/* A job that has no owner of this kind, or several, counts for nobody. */
static Key gather_by_owner(const Partition *jobs, const char *kind, const Relations *relations)
{
    Key owners = {{.type = PR_TEXT}, dict_create(), {.kind = intern_string(kind)}};
    for (size_t i = 0; i < jobs->count; i++) {
        const Portion *job = &jobs->portions[i];
        size_t count = 0;
        const char **names = relations_owners(relations, (PrEntity){jobs->kind, job->name}, kind,
                                              (Interval){0}, &count);
        Portion *owner = portion_for(&owners, pr_text(count == 1 ? names[0] : NULL));
        for (size_t period = 0; period < PERIOD_COUNT; period++) {
            owner->total[period] += job->total[period];
            owner->weight[period] += job->weight[period];
        }
        free(names);
    }
    return owners;
}

static RowCounts count_rows(const Portions *portions, size_t period)
{
    const Expr *argument = portions->sides[period].arguments[TOTAL];
    bool is_count =
        portions->terms[TOTAL].is_count || (argument != NULL && argument->column.type == PR_BOOL);
    RowCounts counts = {0};
    if (is_count && (!portions->is_mean || portions->terms[WEIGHT].is_count)) {
        const Partition *partition = &portions->keys[0].partition;
        for (size_t i = 0; i < partition->count; i++) {
            counts.counted += partition->portions[i].total[period];
            counts.among += portions->is_mean ? partition->portions[i].weight[period] : 0;
        }
    }
    return counts;
}

void portions_split(const Portions *portions, Tile *tile, PrArena *arena)
{
    tile->rows = count_rows(portions, NOW);
    tile->previous_rows = count_rows(portions, BEFORE);
    if (!portions->sides[BEFORE].is_open || !portions->sides[NOW].is_open ||
        !tile_has_moved(tile)) {
        return;
    }
    Partition partitions[MOST_KEYS + PR_COUNT(OWNER_KINDS)];
    Key owners[PR_COUNT(OWNER_KINDS)] = {0};
    const Partition *jobs = NULL;
    size_t count = 0;
    for (; count < portions->key_count; count++) {
        partitions[count] = portions->keys[count].partition;
        jobs = text_equal(partitions[count].kind, "job") ? &partitions[count] : jobs;
    }
    for (size_t i = 0; jobs != NULL && i < PR_COUNT(OWNER_KINDS); i++) {
        owners[i] = gather_by_owner(jobs, OWNER_KINDS[i], portions->relations);
        partitions[count++] = owners[i].partition;
    }
    for (size_t i = 0; i < count; i++) {
        partitions[i].is_of_jobs = jobs != NULL;
    }
    tile_split_move(tile, partitions, count, portions->is_mean, arena);
    for (size_t i = 0; i < PR_COUNT(OWNER_KINDS); i++) {
        key_release(&owners[i]);
    }
}
