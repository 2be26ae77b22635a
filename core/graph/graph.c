#include "graph/graph.h"

#include "base/intern.h"
#include "base/memory.h"
#include "graph/spoilt_column.h"
#include "graph/union.h"
#include "graph/window.h"
#include "text/log.h"

typedef struct Inlet {
    Node *from;
    Table *backlog; /* what came before its turn */
} Inlet;

typedef struct Outlet {
    Node *to;
    size_t inlet; /* PR_NOT_FOUND for a side input */
} Outlet;

struct Node {
    Graph *graph;
    NodeState state;
    Tolerance tolerance;
    Place place;
    const char *failure;
    bool failure_is_own;

    Inlet *inlets;
    size_t inlet_count;
    size_t current_inlet;
    Union *merger; /* with several inlets */
    Node **sides;
    size_t side_count;

    /* At most one of these three does the node's work. */
    Pipeline *pipeline;
    WindowFilter *window;
    Tap tap;

    Blame blame;
    const Coverage *coverage;
    bool demands_like_coverage;
    bool has_input_rows;
    bool lacks_pivoted_columns; /* here or upstream, because no rows came to name them */
    bool has_schema;
    Schema schema;
    Outlet *outlets;
    size_t outlet_count;
    size_t rows;
    size_t rows_to_keep;
    Table *kept;
};

static void advance(Node *node);
static void process(Node *node, size_t inlet, const Batch *batch);

static bool has_ended(const Node *node)
{
    return node->state != NODE_WAITING && node->state != NODE_FLOWING;
}

static void notify(const Node *node)
{
    for (size_t i = 0; i < node->outlet_count; i++) {
        advance(node->outlets[i].to);
    }
}

static void end(Node *node, NodeState state, const char *failure, bool is_own)
{
    if (has_ended(node)) {
        return;
    }
    node->state = state;
    node->failure = failure;
    node->failure_is_own = is_own;
    notify(node);
}

static void act_on_suspicion(Graph *graph)
{
    bool lacks_column = graph->suspicion.kind == PR_ERROR_UNKNOWN_COLUMN;
    if (graph->has_suspicion && graph->has_rows && (lacks_column || !graph->has_spoilt_column)) {
        graph_halt(graph, &graph->suspicion);
    }
}

static void blame_config(const Node *node, const PrError *error)
{
    Graph *graph = node->graph;
    if (node->blame == BLAME_CONFIG) {
        graph_halt(graph, error);
    } else if (node->blame == BLAME_CONFIG_IF_SOUND && !graph->has_suspicion) {
        graph->has_suspicion = true;
        graph->suspicion = *error;
        act_on_suspicion(graph);
    }
}

/* `is_binding` is for errors that follow from the config and the columns, whatever the rows. */
static void handle_error(Node *node, const PrError *error, bool is_binding)
{
    bool lacks_column = error->kind == PR_ERROR_UNKNOWN_COLUMN;
    if (lacks_column && (node->tolerance.is_optional || node->lacks_pivoted_columns)) {
        end(node, NODE_ABSENT, NULL, false);
        return;
    }
    if ((is_binding || lacks_column) && node->tolerance.is_users) {
        blame_config(node, error);
    }
    bool may_be_data = is_binding && !lacks_column && node->blame != BLAME_CONFIG;
    const char *hint =
        may_be_data ? " (or a column of the data is empty, or holds a stray word)" : "";
    end(node, NODE_FAILED, intern_format("%s%s", error->message, hint), true);
}

static void announce(Node *node, const Schema *schema)
{
    if (node->has_schema || schema == NULL) {
        return;
    }
    node->has_schema = true;
    schema_add_all(&node->schema, schema);
    node->kept = node->rows_to_keep > 0 ? table_create(schema) : NULL;
    notify(node);
}

static void receive(Node *node, size_t index, const Batch *batch)
{
    Inlet *inlet = &node->inlets[index];
    if (node->state == NODE_FLOWING && node->current_inlet == index) {
        process(node, index, batch);
    } else if (!has_ended(node)) {
        if (inlet->backlog == NULL) {
            inlet->backlog = table_create(&inlet->from->schema);
        }
        table_append(inlet->backlog, batch);
    }
}

static void emit(Node *node, const Batch *batch)
{
    if (node->kept != NULL && node->rows < node->rows_to_keep) {
        table_append(node->kept, batch);
    }
    node->rows += batch->rows;
    for (size_t i = 0; i < node->outlet_count; i++) {
        if (node->outlets[i].inlet != PR_NOT_FOUND) {
            receive(node->outlets[i].to, node->outlets[i].inlet, batch);
        }
    }
}

static bool emit_from_pipeline(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    Node *node = context;
    announce(node, pipeline_schema(node->pipeline));
    emit(node, batch);
    return true;
}

static void process(Node *node, size_t inlet, const Batch *batch)
{
    node->has_input_rows = true;
    if (node->merger != NULL) {
        batch = union_adapt(node->merger, inlet, batch);
    }
    PrError error;
    bool ok = true;
    if (node->pipeline != NULL) {
        ok = pipeline_push(node->pipeline, batch, &error);
    } else if (node->window != NULL) {
        batch = window_apply(node->window, batch);
        if (batch->rows > 0) {
            emit(node, batch);
        }
    } else if (node->tap.push != NULL) {
        ok = node->tap.push(node->tap.context, batch, &error);
    }
    if (!ok) {
        handle_error(node, &error, false);
    }
}

static const Schema *merge_inputs(Node *node, PrError *error)
{
    if (node->inlet_count == 1) {
        return &node->inlets[0].from->schema;
    }
    const Schema **schemas = mem_allocate(node->inlet_count, sizeof(Schema *));
    for (size_t i = 0; i < node->inlet_count; i++) {
        schemas[i] = &node->inlets[i].from->schema;
    }
    node->merger = union_create(schemas, node->inlet_count, error);
    free(schemas);
    if (node->merger == NULL) {
        error_locate(error, node->place);
        return NULL;
    }
    return union_schema(node->merger);
}

static void start(Node *node)
{
    PrError error;
    const Schema *input = merge_inputs(node, &error);
    bool ok = input != NULL;
    if (ok && node->pipeline != NULL) {
        for (size_t i = 0; i < node->side_count; i++) {
            pipeline_give_side(node->pipeline, i, node->sides[i]->kept);
        }
        ok = pipeline_bind(node->pipeline, input, (Sink){node, emit_from_pipeline}, &error);
    } else if (ok && node->window != NULL) {
        window_bind(node->window, input);
    } else if (ok && node->tap.open != NULL) {
        ok = node->tap.open(node->tap.context, input, &error);
    }
    if (!ok) {
        handle_error(node, &error, true);
        return;
    }
    node->state = NODE_FLOWING;
    announce(node, node->pipeline != NULL ? pipeline_schema(node->pipeline) : input);
}

/* Ends the node if something it needs has failed or is absent. Returns whether it can start. */
static bool review_needs(Node *node)
{
    bool is_ready = true;
    size_t absent_inputs = 0;
    for (size_t i = 0; i < node->inlet_count + node->side_count; i++) {
        bool is_side = i >= node->inlet_count;
        const Node *need = is_side ? node->sides[i - node->inlet_count] : node->inlets[i].from;
        if (need->state == NODE_FAILED) {
            end(node, NODE_FAILED, need->failure, need->failure_is_own);
        } else if (need->state == NODE_ABSENT &&
                   (is_side || ++absent_inputs == node->inlet_count)) {
            end(node, NODE_ABSENT, NULL, false);
        }
        node->lacks_pivoted_columns |= need->lacks_pivoted_columns;
        node->blame = need->blame > node->blame ? need->blame : node->blame;
        is_ready = is_ready && (has_ended(need) || (!is_side && need->has_schema));
    }
    return is_ready && !has_ended(node);
}

static bool process_backlog(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    Node *node = context;
    process(node, node->current_inlet, batch);
    return !has_ended(node);
}

static void inherit_coverage(Node *node)
{
    node->coverage = node->window != NULL ? window_coverage(node->window) : NULL;
    for (size_t i = 0; i < node->inlet_count; i++) {
        const Coverage *other = node->inlets[i].from->coverage;
        if (other != NULL && (node->coverage == NULL || coverage_shortfall(other) != NULL)) {
            node->coverage = other;
        }
    }
}

static void withhold_if_unlike(const Node *node)
{
    bool is_demanded = node->demands_like_coverage && node->coverage != NULL && node->kept != NULL;
    const char *shortfall = is_demanded ? coverage_shortfall(node->coverage) : NULL;
    if (shortfall != NULL) {
        log_line(node->tolerance.is_users ? LOG_WARNING : LOG_DEBUG,
                 "totals are not compared with the period before: %s", shortfall);
        table_clear(node->kept);
    }
}

static void finish(Node *node)
{
    PrError error;
    inherit_coverage(node);
    if (node->pipeline != NULL) {
        node->lacks_pivoted_columns |= !node->has_schema && !node->has_input_rows;
        if (!pipeline_finish(node->pipeline, &error)) {
            handle_error(node, &error, false);
            return;
        }
        node->lacks_pivoted_columns |= !node->has_schema;
        announce(node, pipeline_schema(node->pipeline));
    }
    withhold_if_unlike(node);
    end(node, NODE_DONE, NULL, false);
}

/* Does whatever the state of the node's inputs now allows. */
static void advance(Node *node)
{
    if (has_ended(node) || !review_needs(node)) {
        return;
    }
    if (node->state == NODE_WAITING) {
        start(node);
    }
    while (node->state == NODE_FLOWING && node->current_inlet < node->inlet_count) {
        Inlet *inlet = &node->inlets[node->current_inlet];
        if (inlet->backlog != NULL) {
            PrError unused;
            table_replay(inlet->backlog, (Sink){node, process_backlog}, &unused);
            table_destroy(inlet->backlog);
            inlet->backlog = NULL;
        }
        if (!has_ended(inlet->from)) {
            return;
        }
        node->current_inlet++;
    }
    if (node->state == NODE_FLOWING) {
        finish(node);
    }
}

static void connect(Node *from, Node *to, size_t inlet)
{
    from->outlets = mem_append(from->outlets, from->outlet_count, sizeof(Outlet));
    from->outlets[from->outlet_count++] = (Outlet){to, inlet};
}

static Node *add_node(Graph *graph, Node *const *inputs, size_t input_count)
{
    Node *node = mem_allocate(1, sizeof *node);
    node->graph = graph;
    node->inlets = mem_allocate(input_count, sizeof(Inlet));
    node->inlet_count = input_count;
    for (size_t i = 0; i < input_count; i++) {
        node->inlets[i].from = inputs[i];
        connect(inputs[i], node, i);
    }
    graph->nodes = mem_append(graph->nodes, graph->count, sizeof(Node *));
    graph->nodes[graph->count++] = node;
    return node;
}

Node *graph_add_root(Graph *graph)
{
    return add_node(graph, NULL, 0);
}

Node *graph_add_window(Graph *graph, Node *input, Window window)
{
    Node *node = add_node(graph, &input, 1);
    node->window = window_create(window);
    return node;
}

Node *graph_add_pipeline(Graph *graph, Node *const *inputs, size_t input_count, Pipeline *pipeline,
                         Node *const *sides, Tolerance tolerance, Place place)
{
    Node *node = add_node(graph, inputs, input_count);
    node->pipeline = pipeline;
    node->tolerance = tolerance;
    node->place = place;
    node->side_count = pipeline_side_count(pipeline);
    node->sides = mem_allocate(node->side_count, sizeof(Node *));
    for (size_t i = 0; i < node->side_count; i++) {
        node->sides[i] = sides[i];
        node_keep(sides[i], SIZE_MAX);
        connect(sides[i], node, PR_NOT_FOUND);
    }
    return node;
}

Node *graph_add_tap(Graph *graph, Node *input, Tap tap, Tolerance tolerance)
{
    Node *node = add_node(graph, &input, 1);
    node->tap = tap;
    node->tolerance = tolerance;
    return node;
}

static void destroy_node(Node *node)
{
    for (size_t i = 0; i < node->inlet_count; i++) {
        table_destroy(node->inlets[i].backlog);
    }
    pipeline_destroy(node->pipeline);
    window_destroy(node->window);
    union_destroy(node->merger);
    table_destroy(node->kept);
    schema_release(&node->schema);
    free(node->inlets);
    free(node->sides);
    free(node->outlets);
    free(node);
}

void graph_release(Graph *graph)
{
    while (graph->count > 0) {
        destroy_node(graph->nodes[--graph->count]);
    }
    free(graph->nodes);
    graph->nodes = NULL;
}

void graph_halt(Graph *graph, const PrError *reason)
{
    if (!graph->is_halted) {
        graph->is_halted = true;
        graph->halt = *reason;
    }
}

void node_keep(Node *node, size_t rows)
{
    node->rows_to_keep = rows > node->rows_to_keep ? rows : node->rows_to_keep;
}

bool node_is_used(const Node *node)
{
    return node->outlet_count > 0 || node->rows_to_keep > 0;
}

void node_set_blame(Node *root, Blame blame)
{
    root->blame = blame;
}

void node_demand_like_coverage(Node *node)
{
    node->demands_like_coverage = true;
}

bool node_is_windowed(const Node *node)
{
    size_t windows = 0;
    while (windows < node->outlet_count && node->outlets[windows].to->window != NULL) {
        windows++;
    }
    return windows == node->outlet_count && node->rows_to_keep == 0;
}

void node_open(Node *root, const Schema *schema)
{
    root->state = NODE_FLOWING;
    announce(root, schema);
}

void node_push(Node *root, const Batch *batch)
{
    if (root->blame == BLAME_CONFIG_IF_SOUND && root->rows == 0) {
        root->graph->has_rows = true;
        root->graph->has_spoilt_column |= batch_has_spoilt_column(&root->schema, batch);
        act_on_suspicion(root->graph);
    }
    emit(root, batch);
}

void node_finish(Node *root)
{
    end(root, NODE_DONE, NULL, false);
}

void node_omit(Node *root)
{
    end(root, NODE_ABSENT, NULL, false);
}

void node_fail(Node *root, const char *reason)
{
    end(root, NODE_FAILED, reason, false);
}

NodeState node_state(const Node *node)
{
    return node->state;
}

const char *node_failure(const Node *node, bool *is_own)
{
    *is_own = node->failure_is_own;
    return node->failure;
}

const Table *node_table(const Node *node)
{
    return node->state == NODE_DONE ? node->kept : NULL;
}

const Coverage *node_coverage(const Node *node)
{
    return node->coverage;
}

size_t node_total_rows(const Node *node)
{
    size_t before = node->pipeline != NULL ? pipeline_rows_before_limit(node->pipeline) : 0;
    return before > node->rows ? before : node->rows;
}
