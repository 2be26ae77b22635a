/* Made-up charts, from the ordinary to the absurd. */
#ifndef TESTS_SUPPORT_CHARTS_H
#define TESTS_SUPPORT_CHARTS_H

#include "base/memory.h"
#include "document/chart.h"

/* Its arrays live in `arena`. */
Chart random_chart(PrArena *arena, uint64_t *seed);

/* There must be such a mark. */
const Mark *mark_named(const char *name);

#endif
