/* A tile's figure beside those of earlier periods. */
#ifndef REPORT_COMPOSE_TILE_PAST_H
#define REPORT_COMPOSE_TILE_PAST_H

#include "document/document.h"
#include "findings/history.h"

/* Sets `previous`, `change` and `verdict`. */
void tile_compare(Tile *tile, double previous);

/* Gives the tile its figures of earlier periods, and draws them as its trend once there are a few.
 * If the data does not hold the period before, the tile is compared with the history's figure. */
void tile_recall(Tile *tile, const History *history, Document *document);

#endif
