/* From a plan to a graph. Nodes are made when first asked for and then shared, so a source is read
 * once and a table computed once for each period that is needed. */
#ifndef PLAN_WIRING_H
#define PLAN_WIRING_H

#include "entities/relations.h"
#include "graph/graph.h"
#include "plan/plan.h"

/* Which rows of the sources a node sees. */
typedef enum Span {
    SPAN_CURRENT,
    SPAN_PREVIOUS,
    SPAN_EARLIER_LOOKUP, /* the previous period's, and those without a time */
    SPAN_ALL,
    SPAN_NONE
} Span;

/* Start from {.plan = PLAN}. */
typedef struct Wiring {
    const Plan *plan;
    Graph graph;
    Relations relations; /* what the sources read so far have said */
    PrDict *keys;
    Node **nodes; /* for each key; NULL while it is being made */
    int depth;
} Wiring;

void wiring_release(Wiring *wiring);

/* Where a source's table enters the graph. */
Node *wiring_root(Wiring *wiring, const SourcePlan *source, const char *table);

/* These give NULL on failure. */
Node *wiring_table(Wiring *wiring, TableName name, Span span, PrError *error);
/* What the definition's stage lines give. */
Node *wiring_definition(Wiring *wiring, const Definition *definition, Span span, PrError *error);
/* What its first `count` lines give in the report's period. */
Node *wiring_first_lines(Wiring *wiring, const Definition *definition, size_t count,
                         PrError *error);
/* `input` through one more stage line, on the definition's behalf. */
Node *wiring_add_line(Wiring *wiring, const Definition *definition, Node *input,
                      const ConfigEntry *line, PrError *error);

Node *wiring_add_tap(Wiring *wiring, const Definition *definition, Node *input, Tap tap);

#endif
