/* Keeping a chart of very many series readable. */
#ifndef REDUCE_CROWD_H
#define REDUCE_CROWD_H

#include "base/memory.h"
#include "document/chart.h"

/* In a chart with too many lines, names those furthest from the rest and mutes the others; if
 * these have very many points they become one range. Of too many flag lanes beside lines, those
 * that are on least become one lane. */
void crowd_tame(Chart *chart, PrArena *arena);

#endif
