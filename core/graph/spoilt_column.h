/* Telling bad data from a mistake in the config, when a column has the wrong type for a block. */
#ifndef GRAPH_SPOILT_COLUMN_H
#define GRAPH_SPOILT_COLUMN_H

#include "table/batch.h"
#include "table/schema.h"

/* Whether a text column looks like one of numbers or times that a stray word has turned into text:
 * some of its cells are such values, or it has no cells at all. */
bool batch_has_spoilt_column(const Schema *schema, const Batch *batch);

#endif
