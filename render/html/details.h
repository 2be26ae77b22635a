/* What the page carries of folded series for readers who zoom in: the DetailData of
 * web/types.d.ts. */
#ifndef RENDER_HTML_DETAILS_H
#define RENDER_HTML_DETAILS_H

#include "document/document.h"

/* Those of one chart. Start from all zeros, and free `items`. */
typedef struct DetailList {
    const TrackDetail **items;
    size_t count;
} DetailList;

/* Its place in the list, which it joins unless it is there. */
size_t details_add(DetailList *list, const TrackDetail *detail);

/* A JSON array, within the chart's share of what a page may hold. Rows are given up for their
 * summaries, the least interesting first and those near a finding's start or end last. If even the
 * summaries are too large, the array is empty. */
void details_append(PrBuffer *page, const DetailList *list, const Document *document,
                    const Chart *chart);

#endif
