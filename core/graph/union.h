/* Several tables as one. Columns match by name; one that a table lacks is null there. Integers and
 * numbers mix, and units of one kind are converted to the first table's. */
#ifndef GRAPH_UNION_H
#define GRAPH_UNION_H

#include "table/table.h"

typedef struct Union Union;

/* The schemas are borrowed. NULL if columns of one name cannot be mixed. */
Union *union_create(const Schema *const *inputs, size_t count, PrError *error);
/* Accepts NULL. */
void union_destroy(Union *merger);

const Schema *union_schema(const Union *merger);
/* A batch of input number `input` in the union's columns. It lasts until the next call. */
const Batch *union_adapt(Union *merger, size_t input, const Batch *batch);

#endif
