#include "plan/wiring.h"

#include "base/dict.h"
#include "base/intern.h"
#include "host/descriptor.h"
#include "plan/totals.h"
#include "text/text.h"

enum { MAX_DEPTH = 200 };

/* Words only, so that there is no padding to compare. */
typedef struct NodeKey {
    const void *owner; /* a source or a definition */
    const char *table;
    size_t line_count;
    size_t span;
} NodeKey;

void wiring_release(Wiring *wiring)
{
    graph_release(&wiring->graph);
    relations_release(&wiring->relations);
    dict_destroy(wiring->keys);
    free(wiring->nodes);
}

static size_t find_slot(Wiring *wiring, NodeKey key, bool *is_new)
{
    if (wiring->keys == NULL) {
        wiring->keys = dict_create();
    }
    size_t count = dict_count(wiring->keys);
    size_t slot = dict_add(wiring->keys, (PrText){(const char *)&key, sizeof key});
    *is_new = slot == count;
    if (*is_new) {
        wiring->nodes = mem_append(wiring->nodes, count, sizeof(Node *));
    }
    return slot;
}

Node *wiring_root(Wiring *wiring, const SourcePlan *source, const char *table)
{
    bool is_new = false;
    /* Without a plugin its tables are not known, and all fail as one. */
    table = source->plugin != NULL ? intern_string(table) : NULL;
    size_t slot = find_slot(wiring, (NodeKey){source, table, 0, SPAN_ALL}, &is_new);
    if (is_new) {
        wiring->nodes[slot] = graph_add_root(&wiring->graph);
    }
    return wiring->nodes[slot];
}

static Window window_of(const PrPeriod *period, Span span)
{
    if (span == SPAN_CURRENT) {
        return (Window){period->start, period->end, .keeps_timeless = true};
    }
    PrTime start = span == SPAN_NONE ? period->start : period->previous_start;
    return (Window){start, period->start, .keeps_timeless = span == SPAN_EARLIER_LOOKUP,
                    .measured = span == SPAN_PREVIOUS && period->is_set ? period : NULL};
}

Node *wiring_table(Wiring *wiring, TableName name, Span span, PrError *error)
{
    if (name.definition != NULL) {
        return wiring_definition(wiring, name.definition, span, error);
    }
    const PrPeriod *period = &wiring->plan->settings.period;
    Node *root = wiring_root(wiring, name.source, name.table);
    if (span == SPAN_ALL || (span == SPAN_CURRENT && !period->is_set)) {
        return root;
    }
    bool is_new = false;
    size_t slot = find_slot(wiring, (NodeKey){name.source, name.table, 0, span}, &is_new);
    if (is_new) {
        wiring->nodes[slot] = graph_add_window(&wiring->graph, root, window_of(period, span));
    }
    return wiring->nodes[slot];
}

static Tolerance tolerance_of(const Definition *definition)
{
    return (Tolerance){options_flag(&definition->options, "optional"), definition->scope == NULL};
}

static Pipeline *parse(const Wiring *wiring, const ConfigEntry *lines, size_t count, PrError *error)
{
    const Settings *settings = &wiring->plan->settings;
    return pipeline_parse(lines, count, &(StageSettings){settings->zone, settings->period.now},
                          error);
}

/* Some lines of a definition, over one span. */
typedef struct Stretch {
    const Definition *definition;
    size_t end;
    Span span;
} Stretch;

static Node *wire_stretch(Wiring *wiring, Stretch stretch, PrError *error);

/* A comparison with the previous period starts a node of its own, so that the lines before it
 * stream instead of waiting for that period's result. */
static bool find_start(const Wiring *wiring, Stretch stretch, size_t *start, PrError *error)
{
    Pipeline *whole = parse(wiring, stretch.definition->lines, stretch.end, error);
    *start = 0;
    for (size_t i = 0; whole != NULL && i < pipeline_side_count(whole); i++) {
        SideInput side = pipeline_side(whole, i);
        *start = side.table == NULL ? side.line_count : *start;
    }
    pipeline_destroy(whole);
    /* A `group` line belongs with the line that uses it. */
    while (*start > 0 && text_equal(stretch.definition->lines[*start - 1].key, "group")) {
        --*start;
    }
    return whole != NULL;
}

/* Whether the table's rows are a source's own, and few enough to hold for all time. */
static bool may_be_lookup(TableName name, int depth)
{
    const Definition *definition = name.definition;
    if (definition == NULL) {
        const Plugin *plugin = name.source->plugin;
        const PrTableSpec *spec =
            plugin != NULL ? descriptor_find_table(plugin->descriptor, name.table) : NULL;
        return spec != NULL && (!spec->bulk || spec->columns == NULL);
    }
    bool may_be = depth < MAX_DEPTH && definition->input_count == 1;
    for (size_t i = 0; may_be && i < definition->line_count; i++) {
        may_be = !stage_gathers_rows(definition->lines[i].key);
    }
    return may_be && may_be_lookup(definition->inputs[0], depth + 1);
}

static Node *wire_side(Wiring *wiring, Stretch stretch, size_t start, SideInput side,
                       PrError *error)
{
    const Definition *definition = stretch.definition;
    if (side.table == NULL) {
        Span earlier = stretch.span == SPAN_CURRENT ? SPAN_PREVIOUS : SPAN_NONE;
        Node *node = wire_stretch(wiring, (Stretch){definition, start, earlier}, error);
        if (node != NULL && definition_has_total(definition, start)) {
            node_demand_like_coverage(node);
        }
        return node;
    }
    TableName name;
    if (!plan_find_table(wiring->plan, definition->scope, side.table, &name, error)) {
        return NULL;
    }
    if (side.is_whole && wiring->plan->settings.period.is_set && may_be_lookup(name, 0)) {
        return wiring_table(wiring, name, SPAN_ALL, error);
    }
    /* A table without times has no previous period, but is as good for looking things up in. */
    bool has_own_rows = stretch.span == SPAN_CURRENT || stretch.span == SPAN_ALL;
    return wiring_table(wiring, name, has_own_rows ? stretch.span : SPAN_EARLIER_LOOKUP, error);
}

static Node *make_stretch(Wiring *wiring, Stretch stretch, size_t start, Pipeline *pipeline,
                          PrError *error)
{
    const Definition *definition = stretch.definition;
    size_t input_count = start > 0 ? 1 : definition->input_count;
    size_t total = input_count + pipeline_side_count(pipeline);
    Node **needs = mem_allocate(total, sizeof(Node *));
    bool ok = true;
    for (size_t i = 0; ok && i < total; i++) {
        if (i >= input_count) {
            SideInput side = pipeline_side(pipeline, i - input_count);
            needs[i] = wire_side(wiring, stretch, start, side, error);
        } else if (start > 0) {
            needs[i] = wire_stretch(wiring, (Stretch){definition, start, stretch.span}, error);
        } else {
            needs[i] = wiring_table(wiring, definition->inputs[i], stretch.span, error);
        }
        ok = needs[i] != NULL;
    }
    Node *node = NULL;
    if (ok) {
        node = graph_add_pipeline(&wiring->graph, needs, input_count, pipeline, needs + input_count,
                                  tolerance_of(definition),
                                  options_place(&definition->options, "from"));
    } else {
        pipeline_destroy(pipeline);
    }
    free(needs);
    return node;
}

static Node *wire_stretch(Wiring *wiring, Stretch stretch, PrError *error)
{
    const Definition *definition = stretch.definition;
    bool is_new = false;
    size_t slot =
        find_slot(wiring, (NodeKey){definition, NULL, stretch.end, stretch.span}, &is_new);
    if (!is_new && wiring->nodes[slot] == NULL) {
        error_at(error, definition->place, "the table '%s' depends on itself", definition->name);
    }
    if (!is_new) {
        return wiring->nodes[slot];
    }
    if (wiring->depth >= MAX_DEPTH) {
        error_at(error, definition->place, "tables build on each other deeper than the limit of %d",
                 MAX_DEPTH);
        return NULL;
    }
    size_t start = 0;
    Pipeline *pipeline = NULL;
    if (find_start(wiring, stretch, &start, error)) {
        const ConfigEntry *lines = start > 0 ? definition->lines + start : definition->lines;
        pipeline = parse(wiring, lines, stretch.end - start, error);
    }
    wiring->depth++;
    Node *node = pipeline != NULL ? make_stretch(wiring, stretch, start, pipeline, error) : NULL;
    wiring->depth--;
    wiring->nodes[slot] = node;
    return node;
}

Node *wiring_definition(Wiring *wiring, const Definition *definition, Span span, PrError *error)
{
    if (text_equal(options_text(&definition->options, "period"), "all")) {
        span = span == SPAN_PREVIOUS || span == SPAN_NONE ? SPAN_NONE : SPAN_ALL;
    }
    return wire_stretch(wiring, (Stretch){definition, definition->line_count, span}, error);
}

Node *wiring_first_lines(Wiring *wiring, const Definition *definition, size_t count, PrError *error)
{
    bool is_all = text_equal(options_text(&definition->options, "period"), "all");
    return wire_stretch(wiring, (Stretch){definition, count, is_all ? SPAN_ALL : SPAN_CURRENT},
                        error);
}

Node *wiring_add_line(Wiring *wiring, const Definition *definition, Node *input,
                      const ConfigEntry *line, PrError *error)
{
    Pipeline *pipeline = input != NULL ? parse(wiring, line, 1, error) : NULL;
    if (pipeline == NULL) {
        return NULL;
    }
    return graph_add_pipeline(&wiring->graph, &input, 1, pipeline, NULL, tolerance_of(definition),
                              line->place);
}

Node *wiring_add_tap(Wiring *wiring, const Definition *definition, Node *input, Tap tap)
{
    return input != NULL ? graph_add_tap(&wiring->graph, input, tap, tolerance_of(definition))
                         : NULL;
}
