/* The PNG file of each of a document's charts, painted once for all the formats that want it. */
#ifndef RENDER_CHART_CHART_IMAGES_H
#define RENDER_CHART_CHART_IMAGES_H

#include "document/document.h"

typedef struct Album Album;

/* Paints nothing yet. The document is borrowed. */
Album *album_create(const Document *document);
/* Accepts NULL. */
void album_destroy(Album *album);

/* The bytes belong to the album. Any thread may call; one that asks for a picture that another is
 * painting waits for it. */
bool album_png(Album *album, const Chart *chart, PrText *png, PrError *error);

/* Of the chart's own file, in CSS pixels: the style's width, or half of it. */
double album_width(const Document *document, const Chart *chart);

#endif
