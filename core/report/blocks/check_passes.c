#include "report/blocks/check_passes.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "text/text.h"

/* Past this many, entities are not remembered, and so do not recover. */
enum { MOST_ENTITIES = 1000000 };

/* Logs are never fetched at quite the same moment. */
static const double LEAST_SILENCE = 600.0 * PR_SECOND;

/* When an entity had rows. Both are PR_NULL_INT if none has a time. */
typedef struct Extent {
    PrTime oldest;
    PrTime newest;
} Extent;

/* The entities among the rows at one place in the graph. */
struct Witness {
    const CheckKeys *keys;
    Node *node;
    Schema schema;
    bool has_started;
    bool is_useful;
    EntityIndex index;
    Extent *extents; /* for each entity */
};

static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    (void)error;
    schema_add_all(&((Witness *)context)->schema, schema);
    return true;
}

static void extend(Extent *extent, PrTime time)
{
    extent->oldest = extent->oldest == PR_NULL_INT || time < extent->oldest ? time : extent->oldest;
    extent->newest = time > extent->newest ? time : extent->newest;
}

static bool push_rows(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    Witness *witness = context;
    if (!witness->has_started) {
        witness->has_started = true;
        witness->is_useful = witness->keys->is_known && !witness->keys->is_of_events &&
                             entity_index_open(&witness->index, witness->keys, &witness->schema);
    }
    size_t time = schema_time_column(&witness->schema);
    const PrValue *times = time != PR_NOT_FOUND ? batch->columns[time] : batch_nulls(PR_TIME);
    for (size_t row = 0; witness->is_useful && row < batch->rows; row++) {
        size_t count = entity_index_count(&witness->index);
        size_t number = entity_index_number(&witness->index, batch, row, count < MOST_ENTITIES);
        if (number == count) {
            witness->extents = mem_append(witness->extents, count, sizeof(Extent));
            witness->extents[count] = (Extent){PR_NULL_INT, PR_NULL_INT};
        }
        if (number != PR_NOT_FOUND && times[row].integer != PR_NULL_INT) {
            extend(&witness->extents[number], times[row].integer);
        }
    }
    return true;
}

static Witness *watch(Wiring *wiring, Node *rows, const CheckKeys *keys)
{
    Witness *witness = mem_allocate(1, sizeof *witness);
    witness->keys = keys;
    witness->node =
        graph_add_tap(&wiring->graph, rows, (Tap){witness, open_rows, push_rows}, (Tolerance){0});
    return witness;
}

static void add_witness(Passes *passes, Wiring *wiring, Node *rows, const CheckKeys *keys)
{
    if (rows != NULL) {
        passes->witnesses = mem_append(passes->witnesses, passes->witness_count, sizeof(Witness *));
        passes->witnesses[passes->witness_count++] = watch(wiring, rows, keys);
    }
}

/* Sets *opposite to the condition under which a row passes. True if it has selectors alone. */
static bool turn_round(const char *condition, const char **opposite)
{
    PrArena arena = {0};
    Reader reader = reader_start(condition, &arena, &(PrError){0});
    const Syntax *test = syntax_parse(&reader);
    PrBuffer text = {0};
    bool only_selects = test != NULL && check_gather_selectors(test, &text);
    if (only_selects) {
        buffer_clear(&text);
    }
    buffer_format(&text, "not (%s)", condition);
    *opposite = buffer_intern(&text);
    arena_release(&arena);
    return only_selects;
}

/* The condition itself has been wired, and answers for any mistake in it. */
static Node *wire_opposite(Wiring *wiring, const Definition *definition, Node *rows,
                           ConfigEntry condition)
{
    PrError unused;
    turn_round(condition.value, &condition.value);
    return wiring_add_line(wiring, definition, rows, &condition, &unused);
}

/* Goes back through the lines that lead to the check, as far as one that cuts rows. Where rows are
 * counted, those that a selector turns away show that the count is nil. */
static void watch_filters(Passes *passes, Wiring *wiring, const Definition *definition,
                          const CheckKeys *keys)
{
    bool is_followed = settings_follow_findings(&wiring->plan->settings);
    bool is_cut = false;
    bool is_counted = false;
    for (; definition != NULL; definition = definition->inputs[0].definition) {
        for (size_t i = definition->line_count; i-- > 0;) {
            const ConfigEntry *line = &definition->lines[i];
            bool is_filter = text_equal(line->key, "filter");
            is_cut = is_cut || text_list_has("top, limit", line->key);
            is_counted = is_counted || strstr(line->value, "count(") != NULL;
            const char *opposite = NULL;
            bool only_selects = is_filter && turn_round(line->value, &opposite) &&
                                passes->has_condition && !is_counted;
            passes->has_condition = passes->has_condition || is_filter;
            if (is_filter && is_followed && !is_cut && !only_selects) {
                PrError unused;
                Node *rows = wiring_first_lines(wiring, definition, i, &unused);
                add_witness(passes, wiring, wire_opposite(wiring, definition, rows, *line), keys);
            }
        }
    }
}

void passes_wire(Passes *passes, Wiring *wiring, const Definition *check, Node *rows,
                 const CheckKeys *keys)
{
    ConfigEntry when = {"filter", options_text(&check->options, "when"),
                        .place = options_place(&check->options, "when")};
    passes->has_condition = when.value != NULL;
    passes->rows = when.value != NULL ? wire_opposite(wiring, check, rows, when) : NULL;
    watch_filters(passes, wiring, check, keys);
    if (!settings_follow_findings(&wiring->plan->settings)) {
        return;
    }
    add_witness(passes, wiring, passes->rows, keys);
    const Definition *first = check;
    while (first->inputs[0].definition != NULL) {
        first = first->inputs[0].definition;
    }
    PrError unused;
    Node *input = wiring_first_lines(wiring, first, 0, &unused);
    passes->clock = input != NULL ? watch(wiring, input, keys) : NULL;
}

static void destroy_witness(Witness *witness)
{
    if (witness != NULL) {
        schema_release(&witness->schema);
        entity_index_release(&witness->index);
        free(witness->extents);
        free(witness);
    }
}

void passes_release(Passes *passes)
{
    for (size_t i = 0; i < passes->witness_count; i++) {
        destroy_witness(passes->witnesses[i]);
    }
    destroy_witness(passes->clock);
    dict_destroy(passes->clocked);
    free(passes->witnesses);
}

static Extent extent_of(Passes *passes, const PrEntity *about, PrArena *arena)
{
    const Extent none = {PR_NULL_INT, PR_NULL_INT};
    const Witness *clock = passes->clock;
    if (clock == NULL) {
        return none;
    }
    if (passes->clocked == NULL) {
        passes->clocked = dict_create();
        /* Two names that differ only in a secret collide, and a filler keeps the numbering. */
        for (size_t i = 0; i < entity_index_count(&clock->index); i++) {
            Identity entity = {.about = entity_index_about(&clock->index, i, arena)};
            if (identity_add(passes->clocked, entity) != i) {
                identity_add(passes->clocked, (Identity){.rule = intern_format("%zu", i)});
            }
        }
    }
    size_t number = identity_find(passes->clocked, (Identity){.about = about});
    return number != PR_NOT_FOUND ? clock->extents[number] : none;
}

PrTime passes_newest(Passes *passes, const PrEntity *about, PrArena *arena)
{
    return extent_of(passes, about, arena).newest;
}

static double length_of(Extent extent)
{
    return (double)extent.newest - (double)extent.oldest;
}

static int compare_lengths(const void *a, const void *b)
{
    const Extent *x = a;
    const Extent *y = b;
    return length_of(*x) != length_of(*y) ? (length_of(*x) > length_of(*y) ? 1 : -1)
                                          : (x->newest > y->newest) - (x->newest < y->newest);
}

/* The median. Only machines are expected to log for as long as their peers do. */
static Extent usual_extent(const Witness *clock)
{
    size_t count = clock != NULL ? entity_index_count(&clock->index) : 0;
    if (count == 0 || !check_keys_name_machines(clock->keys)) {
        return (Extent){PR_NULL_INT, PR_NULL_INT};
    }
    Extent *sorted = mem_allocate(count, sizeof *sorted);
    memcpy(sorted, clock->extents, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_lengths);
    Extent usual = sorted[count / 2];
    free(sorted);
    return usual;
}

static bool stops_early(Extent own, Extent usual)
{
    double half = length_of(usual) / 2;
    return own.newest != PR_NULL_INT && length_of(own) < half &&
           (double)usual.newest - (double)own.newest > fmax(half, LEAST_SILENCE);
}

void passes_add_to(Passes *passes, Examined *examined, Identity check, const PrDict *doubted,
                   PrArena *arena)
{
    Extent usual = usual_extent(passes->clock);
    for (size_t w = 0; w < passes->witness_count; w++) {
        const Witness *witness = passes->witnesses[w];
        size_t count =
            node_state(witness->node) == NODE_DONE ? entity_index_count(&witness->index) : 0;
        for (size_t i = 0; i < count; i++) {
            check.about = entity_index_about(&witness->index, i, arena);
            Extent extent = extent_of(passes, check.about, arena);
            if (stops_early(extent, usual) ||
                identity_find(doubted, (Identity){.about = check.about}) != PR_NOT_FOUND) {
                continue;
            }
            examined_add(examined, (Judgement){check, (double)NAN, extent.newest});
            if (check.about->kind != NULL) {
                examined_add(examined,
                             (Judgement){identity_in_version_1(check), (double)NAN, extent.newest});
            }
        }
    }
}
