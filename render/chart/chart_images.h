/* The PNG file of each of a document's charts, painted once for all the formats that want it. */
#ifndef RENDER_CHART_CHART_IMAGES_H
#define RENDER_CHART_CHART_IMAGES_H

#include "document/document.h"

typedef struct ChartImages ChartImages;

/* Paints nothing yet. The document is borrowed. */
ChartImages *chart_images_create(const Document *document);
/* Accepts NULL. */
void chart_images_destroy(ChartImages *images);

/* The bytes last as long as `images`. Any thread may call; one that asks for a picture that another
 * is painting waits for it. */
bool chart_images_png(ChartImages *images, const Chart *chart, PrText *png, PrError *error);

/* Of the chart's own file, in CSS pixels: the style's width, or half of it. */
double chart_images_width(const Document *document, const Chart *chart);

#endif
