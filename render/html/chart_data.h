/* What the page's script needs to draw a chart itself: the ChartData of web/types.d.ts. */
#ifndef RENDER_HTML_CHART_DATA_H
#define RENDER_HTML_CHART_DATA_H

#include "document/document.h"

/* Whether the script can draw it: it has values, and only marks that the script knows. */
bool chart_is_live(const Chart *chart);

/* A script element of JSON, and a second with the series' details if they have any. */
void chart_data_append(PrBuffer *page, const Document *document, const Chart *chart);

#endif
