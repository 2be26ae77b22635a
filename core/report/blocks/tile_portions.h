/* Adding up a tile's rows for each user, node or other key, in its period and the one before, so
 * that its change can be split. That takes a sum, a count, a mean, or one total over another. */
#ifndef REPORT_BLOCKS_TILE_PORTIONS_H
#define REPORT_BLOCKS_TILE_PORTIONS_H

#include "document/document.h"
#include "plan/wiring.h"

typedef struct Portions Portions;

/* NULL if `formula` is of no such form. */
Portions *portions_wire(Wiring *wiring, const Definition *tile, const char *formula);
/* Accepts NULL. */
void portions_destroy(Portions *portions);

/* Once the tile has been compared with the rows of the period before. */
void portions_split(const Portions *portions, Tile *tile, PrArena *arena);

#endif
