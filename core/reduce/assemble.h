/* From the tracks of a split to a chart. */
#ifndef REDUCE_ASSEMBLE_H
#define REDUCE_ASSEMBLE_H

#include "base/memory.h"
#include "reduce/collect.h"

/* The chart lacks its id and colours, and its crowds are not tamed. It has no panels if nothing has
 * a value. */
Chart *chart_assemble(const Collection *collection, const Split *split, PrArena *arena);

/* A chart with the spec's title, and one empty panel. */
Chart *chart_assemble_empty(const ChartSpec *spec, PrArena *arena);

#endif
