/* A tile's sparkline: one column over time. */
#ifndef REPORT_BLOCKS_TREND_H
#define REPORT_BLOCKS_TREND_H

#include "document/document.h"
#include "graph/graph.h"
#include "reduce/reducer.h"

/* Start from all zeros. */
typedef struct Trend {
    const char *function; /* "sum", "count", "min" or "max"; any other stands for the mean */
    const char *column;   /* NULL for count() */
    Place place;
    bool is_given; /* an unusable column is then an error */

    const char *label; /* of `column`, once it is found */
    size_t time_index;
    size_t value_index;
    PrType type;
    Grid grid;
    Reducer reducer;
} Trend;

/* Follows the tile's `trend`, or its `value` if that is a column or one function of a column.
 * False if there is nothing to follow. */
bool trend_choose(Trend *trend, const char *given, const char *value, Place place);
Tap trend_tap(Trend *trend);
void trend_fill(Trend *trend, Tile *tile, PrArena *arena);
void trend_release(Trend *trend);

#endif
