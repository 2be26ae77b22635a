/* Nodes that rows stream through. A node starts once it knows its inputs' columns and has its side
 * tables; until then it holds what arrives. A fault stops a node and those after it, and no other.
 */
#ifndef GRAPH_GRAPH_H
#define GRAPH_GRAPH_H

#include "graph/coverage.h"
#include "stages/pipeline.h"

typedef struct Node Node;

/* Start from all zeros. */
typedef struct Graph {
    Node **nodes;
    size_t count;
    bool is_halted; /* by a mistake in the user's config, or by graph_halt */
    PrError halt;
    /* For BLAME_CONFIG_IF_SOUND. */
    PrError suspicion;
    bool has_suspicion;
    bool has_rows;
    bool has_spoilt_column;
} Graph;

typedef enum NodeState {
    NODE_WAITING,
    NODE_FLOWING,
    NODE_DONE,
    NODE_ABSENT, /* there is no such table in this input, and that is no fault */
    NODE_FAILED
} NodeState;

/* What it means if the node's columns do not suit it. */
typedef struct Tolerance {
    bool is_optional; /* an unknown column makes it absent */
    bool is_users;    /* else it is a mistake; without this, the node just fails */
} Tolerance;

/* The end of a branch. Either call may be NULL. */
typedef struct Tap {
    void *context;
    bool (*open)(void *context, const Schema *schema, PrError *error);
    bool (*push)(void *context, const Batch *batch, PrError *error);
} Tap;

/* The rows with start <= time < end. */
typedef struct Window {
    PrTime start;
    PrTime end;
    bool keeps_timeless; /* tables without a time column; a row without a time is in no period */
    const PrPeriod *measured; /* if set, the node learns how its input covers this period */
} Window;

/* Whose fault it is if a root's columns do not suit one of the user's nodes. */
typedef enum Blame {
    BLAME_CONFIG,          /* the graph halts */
    BLAME_CONFIG_IF_SOUND, /* the same once rows have come, unless they show a spoilt column */
    BLAME_DATA             /* the node fails */
} Blame;

/* A node fed from outside, with node_open, node_push and one of the three endings. */
Node *graph_add_root(Graph *graph);
Node *graph_add_window(Graph *graph, Node *input, Window window);
/* Reads the inputs one after another, matching columns by name. Takes the pipeline. `sides` has a
 * node for each of the pipeline's side inputs. */
Node *graph_add_pipeline(Graph *graph, Node *const *inputs, size_t input_count, Pipeline *pipeline,
                         Node *const *sides, Tolerance tolerance, Place place);
Node *graph_add_tap(Graph *graph, Node *input, Tap tap, Tolerance tolerance);
void graph_release(Graph *graph);
/* Asks whoever feeds the graph to stop. The first reason stays. */
void graph_halt(Graph *graph, const PrError *reason);

/* Keeps at least the first `rows` of the node's output for node_table. */
void node_keep(Node *node, size_t rows);
bool node_is_used(const Node *node);
/* Whether all that reads the node is windows. */
bool node_is_windowed(const Node *node);

void node_set_blame(Node *root, Blame blame);
/* If the two periods are covered unlike, the node keeps no rows for those that read it whole. */
void node_demand_like_coverage(Node *node);

void node_open(Node *root, const Schema *schema);
void node_push(Node *root, const Batch *batch);
void node_finish(Node *root);
void node_omit(Node *root);
void node_fail(Node *root, const char *reason);

NodeState node_state(const Node *node);
/* Why it failed. *is_own tells a fault of the graph's from one given to node_fail. */
const char *node_failure(const Node *node, bool *is_own);
/* NULL unless the node is kept and done. */
const Table *node_table(const Node *node);
/* That of the least covered measuring window before it, once that has ended; or NULL. */
const Coverage *node_coverage(const Node *node);
/* How many rows it gave, or would have given without a `limit`. */
size_t node_total_rows(const Node *node);

#endif
