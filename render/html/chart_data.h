/* What the page's script needs to draw a chart itself: the ChartData of web/types.d.ts. */
#ifndef RENDER_HTML_CHART_DATA_H
#define RENDER_HTML_CHART_DATA_H

#include "document/chart.h"

/* Whether the script can draw it: it has points, along time or along a plain number. */
bool chart_is_live(const Chart *chart);

/* JSON without any '<', so that it is safe inside a script element. */
void chart_data_append(PrBuffer *json, const Chart *chart);

#endif
