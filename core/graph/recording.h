/* The rows that a node gave, kept in a temporary file so that they can be played again. Text is
 * interned, so only its pointers are stored. */
#ifndef GRAPH_RECORDING_H
#define GRAPH_RECORDING_H

#include "graph/graph.h"

typedef struct Recording Recording;

/* Records `node` from now on. If the file cannot be written, the recording's state is NODE_FAILED.
 */
Recording *recording_start(Graph *graph, Node *node);
/* Accepts NULL. */
void recording_destroy(Recording *recording);

/* These need the graph still to exist. */
NodeState recording_state(const Recording *recording);
const char *recording_failure(const Recording *recording);

const Schema *recording_schema(const Recording *recording);
size_t recording_batch_count(const Recording *recording);
/* The batch lasts until the next call. */
bool recording_read(Recording *recording, size_t index, Batch *batch, PrError *error);
/* Drops from the batch that was read last each row for which `keeps` is false. */
void recording_keep(Recording *recording, const bool *keeps, Batch *batch);

#endif
