/* Where the report shows a finding or a tile, and the series for a story's small chart. */
#ifndef EXPLAIN_EVIDENCE_H
#define EXPLAIN_EVIDENCE_H

#include "document/document.h"

/* The very panel or row, as far as the finding's chart or table has one. */
Reference evidence_reference(const Document *document, const Finding *finding);
/* The finding's own series, else its series in the chart that it links to, else its values in past
 * runs. */
Evidence evidence_series(Document *document, const Finding *finding);
/* A chart or table of the tile's source that shows the column which the tile sums up. */
Reference evidence_for_tile(const Document *document, const Tile *tile);

#endif
